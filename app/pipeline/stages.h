#pragma once

#include "app/io/stereo_pair.h"
#include "app/params/parameters.h"
#include "app/pipeline/stage_cache.h"
#include "gpu/refine/maps.h"

namespace vergence {

/// The stage that copies the pair to the device.
inline const std::string kUploadStage = "upload";

struct MatchOutputs {
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
};

/// Declares the stages from a pair to its maps. The outputs refer to the arguments.
MatchOutputs declare_match(StageCache& cache, Device& device, const StereoPair& pair,
                           const Parameters& parameters);

}  // namespace vergence
