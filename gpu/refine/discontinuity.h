#pragma once

#include "gpu/refine/maps.h"
#include "gpu/sgm/sgm.h"

namespace vergence {

/// Where the disparity's Sobel gradient exceeds `threshold`, in pixels of disparity for each pixel, a pixel
/// takes the disparity of a neighbour across the edge if that has a lower cost at the pixel than its own.
DisparityMap adjust_discontinuities(Device& device, const DisparityMap& disparity, const SumVolume& sums,
                                    float threshold);

}  // namespace vergence
