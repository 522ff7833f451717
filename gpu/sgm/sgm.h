// Semi-global matching (Hirschmüller 2008), and the choice of a disparity from summed costs.
#pragma once

#include "gpu/cost/cost.h"
#include "gpu/runtime/image.h"

namespace vergence {

/// With this, the sum of eight paths stays within 15 bits.
inline constexpr int kMaxPenalty = 4000;

struct SgmSettings {
  int paths = 4;  ///< 4 or 8.
  int p1 = 28;
  int p2 = 150;
  int edge_threshold = 16;  ///< In 8-bit grey levels.
  float edge_relax = 4;
  bool edges_in_both = false;
  float both_relax = 1;
  float ground_bias = 1;
};

/// The cheapest disparity of each pixel, as an index into the range; the lowest on a tie.
struct Winners {
  DisparityRange range;
  Image<int16_t> left;
  Image<int16_t> right;  ///< −1 where no disparity leads into the left image.
  Image<float> offset;   ///< From the left winner to the vertex of the parabola through its neighbours.

  Winners() = default;
  Winners(Device& device, int width, int height, DisparityRange disparities)
      : range(disparities),
        left(device, width, height),
        right(device, width, height),
        offset(device, width, height) {}

  size_t bytes() const { return left.bytes() + right.bytes() + offset.bytes(); }
};

/// Costs of up to 15 bits.
using SumVolume = Volume<uint16_t>;

/// The sum of the path costs. The pictures are where edges are looked for.
SumVolume sum_paths(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                    const SgmSettings& settings);

Winners select_winners(Device& device, const SumVolume& sums);
Winners select_winners(Device& device, const CostVolume& cost);

/// The same as select_winners(sum_paths(…)), but faster and smaller, as the sum is never stored.
Winners semi_global_match(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                          const SgmSettings& settings);

/// The vertex of the parabola through three costs, relative to the middle one.
VERGENCE_HD inline float parabola_offset(int before, int at, int after) {
  const int curvature = before + after - 2 * at;
  return curvature > 0 ? static_cast<float>(before - after) / static_cast<float>(2 * curvature) : 0.0F;
}

}  // namespace vergence
