#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/core/image_size.h"
#include "app/core/stereo_pair.h"
#include "app/io/files.h"

namespace vergence {

/// Returns the image as grey or BGR, in the file's own depth, upright and without alpha. Throws Error for a
/// damaged or oversized file; the size is refused before any pixel is decoded.
cv::Mat read_image(const Path& path, int page = 0);

/// Counts the pages of a TIFF stack. Any other file, even one that cannot be read, has one page.
int count_pages(const Path& path);

/// Reads the two views at the same time.
SharedPair read_stereo_pair(const Path& left, const Path& right);

/// Returns the bytes of a file in the format that the path's extension names.
std::string encode_image(const Path& path, const cv::Mat& image);

}  // namespace vergence
