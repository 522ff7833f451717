#pragma once

#include "ui/features/compare/compare_picture.h"
#include "ui/features/compare/snapshots.h"
#include "ui/work/latest_job.h"

namespace vergence {

extern const View kCompareView;

/// Sets each result against the chosen snapshot, for as long as the Compare view is shown.
class Comparer : public QObject {
  Q_OBJECT

 public:
  Comparer(Workbench& workbench, QObject* parent);

  Workbench& workbench() { return workbench_; }
  Snapshots& snapshots() { return snapshots_; }
  /// It may be called from any thread but the device's.
  ComparePresenter::Rematch rematch();
  const CompareSettings& settings() const { return settings_; }
  /// Until this is called for an input, the rule is the one that suits its truth.
  void set_settings(CompareSettings settings);
  void set_mode(CompareMode mode);

  /// The latest comparison, or null while another view is shown.
  const SharedComparePicture& shown() const { return shown_; }

 signals:
  void settings_changed();
  void shown_changed();

 private:
  bool is_in_view() const { return workbench_.view_settings().view == &kCompareView; }
  void suit_rule_to_truth();
  void render();

  Workbench& workbench_;
  Snapshots& snapshots_;
  CompareSettings settings_;
  bool is_rule_chosen_ = false;
  SharedComparePicture shown_;
  ComparePresenter presenter_;  // Only the job's thread uses it.
  LatestJob job_;
};

}  // namespace vergence
