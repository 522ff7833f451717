#pragma once

#include "app/core/finding.h"
#include "app/core/stereo_pair.h"

namespace vergence {

/// Returns the pair's geometry, or throws an Error that says why there is none, and what helps. It names the
/// `output` that cannot be written, if there is one.
const Geometry& require_geometry(const StereoPair& pair, const Path& output = {});

/// Returns a notice if many of these disparities lie beyond infinity, which no true calibration allows.
std::optional<Finding> beyond_infinity_notice(const cv::Mat1f& disparities, const Geometry& geometry);

/// Says which valid pixels a depth file or a point cloud at `path` lacks.
Findings depth_notices(const Path& path, const cv::Mat1f& disparity, const Geometry& geometry);

/// Returns the depth of each pixel in metres, and +infinity where it has none.
cv::Mat1f depth_map(const cv::Mat1f& disparity, const Geometry& geometry);

/// Throws Error unless the path's extension names a depth format.
void check_depth_extension(const Path& path);

/// The float formats get metres. A .png gets millimetres in 16 bits, where 0 means invalid or too far.
std::string encode_depth(const Path& path, const cv::Mat1f& depth);

}  // namespace vergence
