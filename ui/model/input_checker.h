#pragma once

#include <set>

#include "ui/model/input_model.h"
#include "ui/model/parameter_model.h"
#include "ui/work/latest_job.h"

namespace vergence {

/// Runs the input check in the background, and applies its remedies.
class InputChecker : public QObject {
  Q_OBJECT

 public:
  InputChecker(InputModel& input, ParameterModel& model);

  /// Checks the present frame, unless that has been done or unrelated scenes are playing. One frame stands
  /// for a whole sequence, apart from whether it fits the range.
  void check_if_needed();

  /// The findings that have not been dismissed.
  Findings findings() const;
  void dismiss(const std::string& id);
  /// Does what a remedy proposes: a swap, a shift, a range, a vertical rig or a way to rectify.
  void apply(const Remedy& remedy);

  const Worker& worker() const { return job_.worker(); }

 signals:
  void findings_changed();

 private:
  void forget();
  void check_range_of_frame();

  InputModel& input_;
  ParameterModel& model_;
  /// The range that the pair was checked with, if it has been checked.
  std::optional<DisparityRange> checked_range_;
  uint64_t checked_pair_ = 0;
  Findings findings_;
  std::set<std::string> dismissed_;
  LatestJob job_;
};

}  // namespace vergence
