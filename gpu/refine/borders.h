// Keeps the black borders that rectification leaves out of the result. In a mask, 0 is such a border.
#pragma once

#include "gpu/cost/winners.h"
#include "gpu/refine/maps.h"

namespace vergence {

/// Marks as occluded the pixels that lie in the left border, or whose match lies in the right one.
OutlierMap exclude_borders(Device& device, const OutlierMap& classes, const Winners& winners,
                           const Image<uint8_t>& left_mask, const Image<uint8_t>& right_mask);

DisparityMap invalidate_border(Device& device, const DisparityMap& disparity,
                               const Image<uint8_t>& left_mask);

}  // namespace vergence
