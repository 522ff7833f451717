#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "app/params/parameters.h"
#include "app/stages/stage_cache.h"
#include "app/stages/stage_names.h"
#include "gpu/prepare/prepare.h"

namespace vergence {

using ViewMoments = std::array<Buffer<GreyMoments>, 2>;

/// What declaring a stage takes. The stages refer to all of it until the run is over.
struct StageContext {
  StageCache& cache;
  Device& device;
  const Parameters& parameters;
  const ViewMoments* whole_moments = nullptr;  ///< For a strip, these are the moments of the whole pair.
  /// For a strip, these are its rows of the coarser level's disparity and confidence, if there is one.
  const std::array<cv::Mat1f, 2>* strip_prior = nullptr;
  int level_scale = 1;         ///< This level of the pyramid is so many times smaller than the finest.
  bool is_transposed = false;  ///< The views are those of a vertical rig, mirrored in their diagonal.
};

}  // namespace vergence
