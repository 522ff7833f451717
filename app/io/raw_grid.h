#pragma once

#include <bit>
#include <opencv2/core/mat.hpp>

#include "app/io/files.h"

namespace vergence {

/// What a header says about the uncompressed values that follow it.
struct RawGrid {
  double width;  ///< It is as parsed, so it may be huge or not whole.
  double height;
  int type;  ///< It is one of OpenCV's, such as CV_32FC3.
  std::endian byte_order;
};

/// Copies the values, row by row. Throws Error before allocating if the size is refused or `bytes` is short.
cv::Mat decode_raw_grid(const Path& path, const RawGrid& grid, std::string_view bytes);

}  // namespace vergence
