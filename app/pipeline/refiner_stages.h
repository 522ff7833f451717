#pragma once

#include "app/pipeline/matchers/matchers.h"

namespace vergence {

/// The result of the stages so far, and what they were computed from.
struct RefinerRequest {
  Lazy<Views> pictures;
  Lazy<Views> grey;
  /// The features of the matcher's cost, if it is learned.
  std::optional<Lazy<LearnedFeatures>> features;
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
};

struct RefinerOutputs {
  Lazy<DisparityMap> disparity;
  Lazy<RefinedMaps> last_pass;
};

/// Declares a stage for each pass of the refining network, of which there is at least one, and adds their
/// maps.
RefinerOutputs declare_refiner(const StageContext& context, const RefinerRequest& request,
                               std::vector<StageMap>& maps);

}  // namespace vergence
