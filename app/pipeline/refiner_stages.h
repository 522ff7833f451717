#pragma once

#include "app/pipeline/scale_stages.h"

namespace vergence {

/// The result of the stages so far, and what they were computed from.
struct RefinerRequest {
  Lazy<Views> pictures;
  Lazy<Views> grey;
  /// The features of the matcher's cost, if it is learned.
  std::optional<Lazy<LearnedFeatures>> features;
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
  std::optional<ResultMaps> coarser;  ///< The coarser level's result, at this level's size.
};

/// Whether views of this size are too large, or their range too wide, for the network to take in at once.
bool has_coarser_level(const Parameters& parameters, cv::Size size);

/// Declares a stage for each pass of the refining network, of which there is at least one, and adds their
/// maps.
ResultMaps declare_refiner(const StageContext& context, const RefinerRequest& request,
                           std::vector<StageMap>& maps);

}  // namespace vergence
