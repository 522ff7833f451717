#pragma once

#include "gpu/refine/maps.h"
#include "gpu/runtime/volume.h"

namespace vergence {

/// A pixel is consistent if the right view's disparity at its match is within `tolerance` of its own,
/// mismatched if only some other disparity would be, and otherwise occluded.
OutlierMap check_left_right(Device& device, const Image<int16_t>& left, const Image<int16_t>& right,
                            DisparityRange range, int tolerance);

/// Marks as mismatched the consistent pixels whose confidence is below the threshold.
void reject_ambiguous(Device& device, const Image<float>& confidence, float threshold, OutlierMap& classes);

/// Marks the invalid pixels as mismatched.
void reject_holes(Device& device, const DisparityMap& disparity, OutlierMap& classes);

/// A map that trusts every pixel.
OutlierMap all_consistent(Device& device, int width, int height);

/// Marks as mismatched each 4-connected patch of consistent pixels, with neighbours within one
/// disparity, that has fewer than `min_size` pixels.
void remove_speckles(Device& device, const Image<int16_t>& indices, int min_size, OutlierMap& classes);

}  // namespace vergence
