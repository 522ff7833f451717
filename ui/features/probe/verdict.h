#pragma once

#include "ui/features/probe/reading.h"

namespace vergence {

enum class Cause {
  NoImage,
  OutOfRange,
  OutOfSight,  ///< The match lies beyond the right image's border.
  Occluded,
  Rejected,  ///< By the outlier check.
  Filtered,
  Fraction,  ///< The whole disparity is near enough, and its fraction is not.
  NoCandidate,
  Overruled,  ///< The raw cost, by smoothing.
  Ambiguous,
  Misled,  ///< The raw cost is low at the wrong place.
  Repaired,
  Clear,
};

/// A parameter to try.
struct Advice {
  Key key;
  QString how;  ///< With %1 for its label: "lowering %1".
};

struct Verdict {
  Cause cause;
  QString why;
  std::vector<Advice> advice{};  ///< Only of parameters that apply.
};

/// Why the pixel is right or wrong; without a truth, how far it can be trusted.
Verdict judge(const Reading& reading);

/// "Correct", "Wrong by 4.20 px", "Invalid" or "No truth".
QString outcome_text(const Reading& reading);

}  // namespace vergence
