#pragma once

#include "gpu/refine/maps.h"
#include "gpu/sgm/sgm.h"

namespace vergence {

/// A pixel is consistent if the right view's disparity at its match is within `tolerance` of its own,
/// mismatched if only some other disparity would be, and otherwise occluded.
OutlierMap check_left_right(Device& device, const Winners& winners, int tolerance);

/// A map that trusts every pixel.
OutlierMap all_consistent(Device& device, int width, int height);

/// Marks as mismatched each 4-connected patch of consistent pixels, with neighbours within one
/// disparity, that has fewer than `min_size` pixels.
void remove_speckles(Device& device, const Image<int16_t>& indices, int min_size, OutlierMap& classes);

}  // namespace vergence
