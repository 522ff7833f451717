#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/io/files.h"

namespace vergence {

/// Throws Error unless the path's extension names a disparity format.
void check_disparity_extension(const Path& path);

/// The bytes of a .pfm or a KITTI .png file. In memory, invalid pixels are +infinity.
/// Throws Error if the format cannot hold a value.
std::string encode_disparity(const Path& path, const cv::Mat1f& disparity);

}  // namespace vergence
