#pragma once

#include <QPointer>

#include "app/export/exports.h"
#include "ui/model/frame_exporter.h"
#include "ui/model/inspector.h"
#include "ui/model/painter.h"
#include "ui/model/preview_schedule.h"
#include "ui/model/setting_history.h"
#include "ui/model/superres_model.h"

namespace vergence {

/// What the window works on: it takes the input's frame and the parameters through the matcher and the
/// painter. All of that happens on other threads, and whatever fails leaves the last good result in place.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench(const DeviceOptions& device_options, const Parameters& parameters,
            RangePolicy range_policy = RangePolicy::Default);
  ~Workbench() override;

  const DeviceOptions& device_options() const { return matcher_.options(); }
  /// Waits for the run that is under way.
  size_t device_bytes() { return matcher_.held_bytes(); }
  InputModel& input() { return input_; }
  ParameterModel& model() { return model_; }
  Inspector& inspector() { return inspector_; }
  FrameExporter& frame_exporter() { return frame_exporter_; }
  SuperresModel& superres() { return superres_; }
  /// That of the present frame, or null.
  SharedTruth truth() const { return input_.frame() ? input_.frame()->truth : nullptr; }

  /// The file of an export also brings the corrections that its pair was given.
  void load_parameters(const Path& path);
  void save_parameters(const Path& path);
  /// Exports what is shown, with its parameters beside it as NAME.json. A preview is never exported.
  void export_shown(const Export& file);
  void export_frames(const FrameExport& job);
  /// Of the finished solve, which it waits for or runs.
  void export_superres(const SuperresExport& job);

  /// Starts what the view needs: matching, or else super-resolution.
  void match();
  void cancel();
  /// Whether the user is waiting for something. The input check and an export of frames do not count.
  bool is_busy() const;
  /// Whether nothing at all is under way.
  bool is_idle() const;
  /// Makes a feature's worker count for is_idle, and passes on its failures.
  void watch(const Worker& worker);
  /// The pixels of the left view that every result explains from now on.
  void set_probes(std::vector<cv::Point> pixels);
  void set_preview_rule(const PreviewRule& rule) { previews_.set_rule(rule); }

  const ViewSettings& view_settings() const { return view_settings_; }
  bool shows_superres() const { return view_settings_.view == View::Superres; }
  /// An input with one view stays with super-resolution.
  void edit_view_settings(const std::function<void(ViewSettings&)>& edit);

  /// Null until the first result, and left as it is while super-resolution is shown.
  const SharedPresentation& shown() const { return shown_; }
  const SharedFrame& shown_frame() const { return shown_frame_; }
  bool shows_preview() const { return shown_ && shown_->result->reduction > 1 && !shows_superres(); }
  /// Whether what is shown is the full result of the present pair and parameters.
  bool is_up_to_date() const;

 signals:
  void shown_changed();
  void view_settings_changed();
  void busy_changed();
  void device_opened(const QString& notice);
  void saved(const QString& sentence);
  void noticed(const QString& sentence);
  void failed(const QString& sentence);

 private:
  struct Matched {
    SharedResult result;
    std::string stage;  ///< That of its stage map.
  };

  void connect_input();
  void connect_results();
  void connect_superres();
  Extras wanted_extras() const;
  bool has_final_match() const;
  void follow_parameters();
  void take_result(const SharedFrame& frame, const SharedResult& result, const Extras& extras);
  void suit_view_to_input();
  void note_activity();
  void present();

  ParameterModel model_;
  InputModel input_;
  ViewSettings view_settings_;
  std::optional<View> view_before_single_;  ///< To return to, if an input with one view ended it.
  std::vector<cv::Point> probes_;
  std::vector<QPointer<const Worker>> watched_;
  Matched full_;
  Matched preview_;  ///< Of the same pair, and only while a full run is owed or under way.
  PreviewSchedule previews_;
  SharedFrame result_frame_;  ///< Differs from the input's until a new frame has its first result.
  SettingHistory settings_tried_;
  SharedPresentation shown_;
  SharedFrame shown_frame_;
  Inspector inspector_;
  Matcher matcher_;
  Painter painter_;
  SuperresModel superres_;
  FrameExporter frame_exporter_;  // After the matcher, which it uses until it is gone.
  Worker files_;
};

}  // namespace vergence
