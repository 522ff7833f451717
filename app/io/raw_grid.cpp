#include "app/io/raw_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/core/image_size.h"

namespace vergence {

cv::Mat decode_raw_grid(const Path& path, const RawGrid& grid, std::string_view bytes) {
  const auto whole = [&](double side) {
    if (side != std::floor(side) || std::abs(side) > 1e15) fail_to_read(path, "its size is impossible");
    return static_cast<int64_t>(side);
  };
  const std::string problem = size_problem(whole(grid.width), whole(grid.height));
  if (!problem.empty()) fail_to_read(path, problem);

  const cv::Size size(static_cast<int>(grid.width), static_cast<int>(grid.height));
  const size_t length = static_cast<size_t>(size.area()) * CV_ELEM_SIZE(grid.type);
  if (bytes.size() < length)
    fail_to_read(path, fmt::format("the file is too short for its {} values", size_text(size)));
  cv::Mat values(size, grid.type);
  std::copy_n(bytes.data(), length, values.ptr<char>());
  if (grid.byte_order != std::endian::native) {
    const size_t step = values.elemSize1();
    for (size_t at = 0; at < length; at += step) std::reverse(values.data + at, values.data + at + step);
  }
  return values;
}

}  // namespace vergence
