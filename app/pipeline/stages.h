#pragma once

#include "app/core/stereo_pair.h"
#include "app/pipeline/matchers/matchers.h"
#include "gpu/refine/maps.h"

namespace vergence {

struct MatchOutputs {
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
  Lazy<Winners> winners;
  Lazy<Views> grey;
  std::optional<Lazy<SumVolume>> sums;
  std::vector<StageMap> maps;
  /// The refining network's result, if it runs. Its confidence then takes the place of the winners'.
  std::optional<Lazy<RefinedMaps>> refined{};
};

/// Declares the stages from a pair to its maps. The outputs refer to the pair.
MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, bool needs_confidence = false,
                           bool is_probed = false);

}  // namespace vergence
