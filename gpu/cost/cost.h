// The scale that every kind of matching cost shares, so that penalties mean the same for all.
#pragma once

#include "gpu/runtime/volume.h"

namespace vergence {

inline constexpr int kMaxCost = 63;

/// The cost where the match falls outside the right image: 0.3 of the maximum. The maximum
/// itself would drag the left border to wrong values.
inline constexpr int kOutsideCost = 19;

using CostVolume = Volume<uint8_t>;

}  // namespace vergence
