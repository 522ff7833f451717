#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

inline constexpr int kMaxMedianWindow = 11;

/// The median over a square window, odd and from 3 to kMaxMedianWindow. Borders repeat the edge pixel.
/// Invalid pixels stay so, and count for their neighbours as having the neighbour's own disparity.
DisparityMap median_filter(Device& device, const DisparityMap& disparity, int window);

void median_on_gpu(Device& device, ImageView<const float> disparity, int window, ImageView<float> filtered);

}  // namespace vergence
