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
};

/// Declares the stages from a pair to its maps. The outputs refer to the pair.
MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, bool needs_confidence = false,
                           bool is_probed = false);

}  // namespace vergence
