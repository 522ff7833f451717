#pragma once

#include "app/probe/probe_reading.h"

namespace vergence {

enum class Cause {
  NoImage,
  NoEvidence,
  BlownOut,
  OutOfRange,
  OutOfSight,  ///< The match lies beyond the right image's border.
  Occluded,
  Rejected,  ///< The left-right check or another outlier test rejected the match.
  Filtered,
  Fraction,  ///< The whole disparity is near enough, and its fraction is not.
  NoCandidate,
  Overruled,  ///< Smoothing overruled the raw cost.
  Ambiguous,
  Misled,   ///< The raw cost is low at the wrong place.
  NoCosts,  ///< The matcher is not ours.
  Repaired,
  Clear,
};

/// A parameter to try.
struct Advice {
  Key key;
  std::string how;  ///< A phrase with %1 for the parameter's label, such as "lowering %1".
};

struct Verdict {
  Cause cause;
  std::string why;
  std::vector<Advice> advice{};  ///< It names only parameters that apply.
};

/// Says why the pixel is right or wrong or, without a truth, how far it can be trusted.
Verdict judge(const ProbeReading& reading);

/// Returns "Correct", "Wrong by 4.20 px", "Invalid" or "No truth".
std::string outcome_text(const ProbeReading& reading);

}  // namespace vergence
