// The check that runs before every match.
#pragma once

#include "app/check/input_check.h"

namespace vergence {

/// The questions that the user or the file's format has answered already.
struct Settled {
  bool order = false;
  bool rectification = false;
};

struct Screening {
  bool has_evidence = false;  ///< Whether the pair shows enough to speak for its rig. A black frame does not.
  std::optional<PairFault> fault{};  ///< The views are identical, swapped or not rectified.
  double row_offset = 0;  ///< If it is not 0, moving the right view down by this lines up the rows.
  std::optional<RangeEstimate> range{};  ///< It comes for free where the rows line up.
};

/// Looks for what would make the whole map wrong, and reports it only on clear evidence. The cheap tests come
/// first, so a sound pair takes a fraction of the time of check_pair.
Screening screen_pair(const StereoPair& pair, Settled settled);

/// Tells whether a pair whose rows do not line up is a sound one from two cameras above each other.
std::optional<PairFault> find_vertical_rig(const StereoPair& pair);

}  // namespace vergence
