#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/io/files.h"

namespace vergence {

bool is_npy(std::string_view bytes);

/// A NumPy array of rows and columns, in its own depth; true becomes 255. `path` is for messages.
cv::Mat decode_npy(const Path& path, std::string_view bytes);

std::string encode_npy(const cv::Mat1f& values);

}  // namespace vergence
