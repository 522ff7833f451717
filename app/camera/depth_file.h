#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// In metres; +infinity where there is none.
cv::Mat1f depth_map(const cv::Mat1f& disparity, const Geometry& geometry);

/// Throws Error unless the path's extension names a depth format.
void check_depth_extension(const Path& path);

/// Metres as floats in the formats that hold disparity so, or millimetres in a 16-bit .png, where 0 is
/// invalid or too far.
std::string encode_depth(const Path& path, const cv::Mat1f& depth);

/// Throws Error unless the path ends in .ply.
void check_cloud_extension(const Path& path);

/// Binary PLY with colours, in metres in the left camera's frame.
std::string encode_cloud(const cv::Mat1f& disparity, const HostPicture& left, const Geometry& geometry);

}  // namespace vergence
