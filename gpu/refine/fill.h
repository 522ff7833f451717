#pragma once

#include "gpu/cost/winners.h"
#include "gpu/refine/maps.h"

namespace vergence {

/// How far each ray looks, in pixels. Without a limit, a map of outliers only would take cubic time.
inline constexpr int kRayReach = 64;

/// The left winners in pixels, with or without their subpixel part.
DisparityMap to_disparity(Device& device, const Winners& winners, bool subpixel);

struct FillSettings {
  bool occlusions = true;
  bool mismatches = true;
};

/// An occluded pixel takes the background: the nearest consistent pixel to its left, else to its right.
/// A mismatched one then takes the median of the first pixels that are not mismatched along 16 rays.
/// An outlier that finds none keeps its value; one whose class is not filled becomes invalid.
DisparityMap fill_outliers(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                           const FillSettings& settings);

}  // namespace vergence
