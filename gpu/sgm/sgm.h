// Semi-global matching (Hirschmüller 2008), and the choice of a disparity from summed costs.
#pragma once

#include "gpu/cost/cost.h"
#include "gpu/cost/winners.h"
#include "gpu/prepare/prepare.h"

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
  /// If these are given, in the device's memory, the edge threshold is `edge_deviations` times their
  /// deviation.
  const GreyMoments* moments = nullptr;
  double edge_deviations = 0;
};

/// Costs of up to 15 bits.
using SumVolume = Volume<uint16_t>;

/// The sum of the path costs. The pictures are where edges are looked for.
SumVolume sum_paths(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                    const SgmSettings& settings);

/// The costs themselves, for matching without SGM.
SumVolume widen(Device& device, const CostVolume& cost);

Winners select_winners(Device& device, const SumVolume& sums);

/// The confidence of each left winner.
Image<float> rate_winners(Device& device, const SumVolume& sums, const Image<int16_t>& winners);

/// The same as select_winners(sum_paths(…)), but faster and smaller, as the sum is never stored.
Winners semi_global_match(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                          const SgmSettings& settings);

}  // namespace vergence
