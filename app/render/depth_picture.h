#pragma once

#include "app/render/pictures.h"

namespace vergence {

/// The nearest and the farthest depth, in metres, for a range of disparity colours. The far end is kept
/// finite where the disparities reach infinity.
ValueRange depth_range(const Geometry& geometry, ValueRange disparities);

/// Colours the depth on a logarithmic scale, so that a street's first metres and its last both show. Near has
/// the colour of a large disparity, and what has no depth is black.
cv::Mat3b render_depth(const MatchResult& result, const Geometry& geometry, const DisparityStyle& style);

}  // namespace vergence
