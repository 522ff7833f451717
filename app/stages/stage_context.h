#pragma once

#include <array>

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
};

}  // namespace vergence
