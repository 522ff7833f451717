#pragma once

#include "app/io/truth_lookup.h"
#include "app/render/exports.h"
#include "ui/model/matcher.h"
#include "ui/model/parameter_model.h"
#include "ui/model/presentation.h"
#include "ui/model/setting_history.h"

namespace vergence {

/// What the window works on. Reading, matching, rendering and writing all happen on other threads, and
/// whatever fails leaves the last good result in place.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench(const DeviceOptions& device_options, const Parameters& parameters);
  ~Workbench() override;

  /// Without `truth`, takes what lies beside the pair. Truth that cannot be used never stops the pair.
  void open(const Path& left, const Path& right, const TruthFiles& truth = {});
  void open_sample(const TruthFiles& truth = {});
  /// Replaces the open pair's truth and mask. May answer with truth_unclear.
  void open_truth(const TruthFiles& files);
  void open_mask(const Path& path);
  void close_truth() { adopt_truth(nullptr); }
  /// That of the open pair, or null.
  const SharedTruth& truth() const { return truth_; }
  void swap_views();
  void load_parameters(const Path& path);
  void save_parameters(const Path& path);
  /// Exports what is shown, with its parameters beside it as NAME.json.
  void export_shown(const Export& file);

  void match();
  void cancel();
  bool is_busy() const;

  ParameterModel& model() { return model_; }
  const ViewSettings& view_settings() const { return view_settings_; }
  void edit_view_settings(const std::function<void(ViewSettings&)>& edit);

  /// Null until the first result.
  const SharedPresentation& shown() const { return shown_; }
  /// Whether what is shown comes from the present pair and parameters.
  bool is_up_to_date() const;

 signals:
  void opened(const vergence::SharedPair& pair);
  void truth_changed();
  /// The files can be opened once the user has given a scale, or has confirmed the format.
  void truth_unclear(const vergence::TruthFiles& files, vergence::DisparityFormat likely);
  void shown_changed();
  void view_settings_changed();
  void busy_changed();
  void device_opened(const QString& notice);
  void saved(const QString& sentence);
  void noticed(const QString& sentence);
  void failed(const QString& sentence);

 private:
  void adopt(const SharedPair& pair, const SharedTruth& truth = {});
  void adopt_truth(const SharedTruth& truth);
  void present();

  ParameterModel model_;
  ViewSettings view_settings_;
  SharedPair pair_;
  SharedTruth truth_;
  SharedResult result_;
  SharedTruth result_truth_;  ///< Differs from truth_ until a new pair has its first result.
  SettingHistory settings_tried_;
  SharedPresentation shown_;
  Presenter presenter_;  // On the painter's thread only.
  Matcher matcher_;
  Worker painter_;
  Worker files_;
};

}  // namespace vergence
