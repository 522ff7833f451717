#pragma once

#include "app/camera/rectify.h"
#include "app/rig/hypotheses.h"
#include "app/rig/rig.h"
#include "app/rig/thresholds.h"

namespace vergence {

/// A rig while it is being estimated, with the views at each step.
class RigDraft {
 public:
  RigDraft(const StereoPair& views, const Corrections& corrections)
      : stored(views), given(corrections), limits(views.size()) {}

  StereoPair& described() { return rig.description; }

  void withhold_metres(const Finding& why) {
    described().geometry.reset();
    described().why_no_metres = why;
  }

  void report_no_metres(const Finding& why) {
    withhold_metres(why);
    rig.findings.push_back(why);
  }

  /// Those of the raw views. They are slow to find, so that is done at most once.
  const Correspondences& features() {
    if (!features_) features_ = match_features(raw);
    return *features_;
  }

  /// Makes the correction from all that has been decided so far, and applies it.
  void correct_views();

  const StereoPair& stored;
  const Corrections& given;
  const RigThresholds limits;
  ViewCorrection::Preprocessing steps;
  StereoPair raw;  ///< It is preprocessed, in the order that the user gave.
  Hypothesis chosen;
  RemapTables tables;
  StereoPair pair;  ///< It is corrected, with its disparities along the rows.
  Rig rig;

 private:
  std::optional<Correspondences> features_;
};

}  // namespace vergence
