#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/core/image_size.h"
#include "app/core/stereo_pair.h"
#include "app/io/files.h"

namespace vergence {

/// Grey or BGR, in the file's own depth, upright and without alpha. Throws Error for a damaged or
/// oversized file, the latter before decoding it.
cv::Mat read_image(const Path& path);

/// Reads the two views at the same time.
SharedPair read_stereo_pair(const Path& left, const Path& right);

/// As read_image, for an image that is part of the file at `path`.
cv::Mat decode_image(const Path& path, std::string bytes);

/// The bytes of a file in the format that the path's extension names.
std::string encode_image(const Path& path, const cv::Mat& image);

}  // namespace vergence
