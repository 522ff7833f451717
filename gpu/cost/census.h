// The census cost of Zabih and Woodfill (1994).
#pragma once

#include "gpu/cost/cost.h"
#include "gpu/runtime/image.h"

namespace vergence {

inline constexpr int kMaxCensusSide = 11;

/// Both sides are odd, from 3 to kMaxCensusSide.
struct CensusWindow {
  int width = 9;
  int height = 7;

  VERGENCE_HD int bits() const { return width * height - 1; }
  VERGENCE_HD int words() const { return divide_up(bits(), 64); }
};

/// Bit i says whether the i-th neighbour, in reading order, is darker than the centre.
/// Each channel holds 64 of the bits.
using Descriptors = Image<uint64_t>;

Descriptors census_transform(Device& device, const Picture& grey, CensusWindow window);

/// The Hamming distances between descriptors, scaled to 0…kMaxCost and clamped at `cap`.
CostVolume census_cost(Device& device, const Picture& left_grey, const Picture& right_grey,
                       DisparityRange range, CensusWindow window, int cap);

}  // namespace vergence
