#pragma once

#include <QPointer>
#include <QTimer>
#include <set>

#include "app/export/exports.h"
#include "ui/model/frame_exporter.h"
#include "ui/model/input_checker.h"
#include "ui/model/preview_schedule.h"
#include "ui/model/renderer.h"
#include "ui/model/setting_history.h"
#include "ui/model/view_task.h"

namespace vergence {

/// What the window works on: it takes the input's frame and the parameters through the matcher and the
/// renderer. All of that happens on other threads, and whatever fails leaves the last good result in place.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench(const DeviceOptions& device_options, const Parameters& parameters,
            RangePolicy range_policy = RangePolicy::Default);
  ~Workbench() override;

  DeviceThread& device() { return device_; }
  InputModel& input() { return input_; }
  ParameterModel& model() { return model_; }
  InputChecker& input_checker() { return checker_; }
  FrameExporter& frame_exporter() { return frame_exporter_; }
  /// It outlives the Export dialog, which can therefore close without waiting for its picture.
  LatestJob& export_preview() { return export_preview_; }

  /// Has the task run in place of the matcher while its view is shown. It must be a child of the workbench,
  /// so that it outlives its jobs.
  void add_task(ViewTask& task);
  /// The task behind that view, or null if the view shows stereo matching.
  ViewTask* task_of(const View* view) const;
  ViewTask* task() const { return task_of(view_settings_.view); }
  bool is_matching() const { return task() == nullptr; }
  /// Whether the view can be shown, which for an input with one camera only a task's view can.
  bool can_show(const View* view) const { return !input_.has_one_view() || task_of(view) != nullptr; }
  /// The parameters, and how frames other than the present one get their range.
  Settings settings() const { return {model_.parameters(), input_.range_policy()}; }
  /// The present frame's ground truth, or null if it has none.
  SharedTruth truth() const { return input_.frame() ? input_.frame()->truth : nullptr; }

  /// Loads a parameter file. One that was written beside an export also brings the corrections that its pair
  /// was given.
  void load_parameters(const Path& path);
  void save_parameters(const Path& path);
  /// Exports what is shown, with its parameters beside it as NAME.json. A preview is never exported.
  void export_shown(const Export& file);
  void export_frames(const FrameExport& job);

  /// Starts what the view needs, which is matching or the view's own task.
  void match();
  void cancel();
  /// Whether the user is waiting for something. The input check and an export of frames do not count.
  bool is_busy() const;
  /// Whether nothing at all is under way.
  bool is_idle() const;
  /// Makes a feature's worker count for is_idle, and passes on its failures.
  void watch(const Worker& worker);
  /// Sets the pixels of the left view that every result explains from now on.
  void set_probes(std::vector<cv::Point> pixels);
  /// The part of the left view that the user has marked as one flat surface. It may be empty.
  cv::Rect flat_region() const { return flat_region_; }
  void set_flat_region(cv::Rect region) {
    if (std::exchange(flat_region_, region) != region) emit flat_region_changed();
  }
  void set_preview_rule(const PreviewRule& rule) { previews_.set_rule(rule); }

  const ViewSettings& view_settings() const { return view_settings_; }
  /// Changes the view's settings. An input with one camera stays with a view that can show it.
  void edit_view_settings(const std::function<void(ViewSettings&)>& edit);
  void show_view(const View& view) {
    edit_view_settings([&](ViewSettings& settings) { settings.view = &view; });
  }

  /// The matcher's latest presentation. It is null until the first result, and stays as it is while a task's
  /// view is shown.
  const SharedPresentation& shown() const { return shown_; }
  const SharedFrame& shown_frame() const { return shown_frame_; }
  bool shows_preview() const { return shown_ && shown_->result->reduction > 1 && is_matching(); }
  /// Whether what is shown is the full result of the present pair and parameters.
  bool is_up_to_date() const;

  /// Whether it has not been so for a while, and no preview stands in for it.
  bool is_stale() const { return is_stale_; }
  /// The result with the extras that it lacks. It waits for the device, and may be called from any other
  /// thread.
  SharedResult completed(const OpenFrame& frame, const SharedResult& result, const Extras& extras,
                         RangePolicy policy, const std::function<bool()>& should_stop = {});
  /// Likewise matches a frame with other parameters than the present ones.
  SharedResult match_aside(const OpenFrame& frame, const Parameters& parameters, RangePolicy policy);

 signals:
  void stale_changed();
  void shown_changed();
  /// Unlike the pictures, this leaves out no full result.
  void matched(const vergence::SharedFrame& frame, const vergence::SharedResult& result);
  /// The matcher or a task has a new picture of this frame. More will follow unless it is final.
  void frame_shown(const vergence::SharedFrame& frame, bool is_final);
  void task_edited();
  void flat_region_changed();
  void view_settings_changed();
  void busy_changed();
  void device_opened(const QString& notice);
  void saved(const QString& sentence);
  void noticed(const QString& sentence, const vergence::Remedies& remedies = {});
  void failed(const QString& sentence, const vergence::Remedies& remedies = {});

 private:
  struct Matched {
    SharedResult result;
    std::string stage;  ///< The stage that the result's stage map belongs to.
  };

  void connect_input();
  void connect_results();
  Extras wanted_extras() const;
  bool has_final_match() const;
  void follow_parameters();
  /// Hands the present frame to the device. A `reduction` above 1 asks for a preview.
  void start_matching(int reduction);
  void take_result(const SharedFrame& frame, const SharedResult& result, const Extras& extras);
  void choose_view_for_input();
  void note_activity();
  void watch_staleness();
  void present();

  ParameterModel model_;
  InputModel input_;
  ViewSettings view_settings_;
  /// The view to return to, if an input with one camera replaced it.
  const View* view_before_single_ = nullptr;
  std::vector<cv::Point> probes_;
  cv::Rect flat_region_;
  std::set<std::string> said_notices_;  ///< What results have said since the input was opened.
  std::vector<QPointer<const Worker>> watched_;
  Matched full_;
  /// A preview is of the same pair, and is kept only while a full run is pending or under way.
  Matched preview_;
  PreviewSchedule previews_;
  /// This differs from the input's frame until a new frame has its first result.
  SharedFrame result_frame_;
  SettingHistory settings_tried_;
  SharedPresentation shown_;
  SharedFrame shown_frame_;
  bool is_stale_ = false;
  QTimer stale_delay_;

  InputChecker checker_;
  std::vector<ViewTask*> tasks_;
  std::atomic<uint64_t> preview_count_ = 0;
  FramesInFlight in_flight_;
  DeviceThread device_;
  Renderer renderer_;
  // These use the device's thread, so they have to be destroyed first.
  FrameExporter frame_exporter_;
  LatestJob export_preview_;
  Worker files_;
};

}  // namespace vergence
