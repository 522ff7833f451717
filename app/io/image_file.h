#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/io/files.h"

namespace vergence {

/// "640×480".
std::string size_text(cv::Size size);

/// Why an image of this size is refused, as a clause; empty if it is within the limits.
std::string size_problem(int64_t width, int64_t height);

/// Grey or BGR, in the file's own depth, upright and without alpha. Throws Error for a damaged or
/// oversized file, the latter before decoding it.
cv::Mat read_image(const Path& path);

/// The same for an image that is part of the file at `path`.
cv::Mat decode_image(const Path& path, std::string bytes);

/// The bytes of a file in the format that the path's extension names.
std::string encode_image(const Path& path, const cv::Mat& image);

}  // namespace vergence
