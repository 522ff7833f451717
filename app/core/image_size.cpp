#include "app/core/image_size.h"

#include <fmt/format.h>

#include "gpu/runtime/limits.h"

namespace vergence {

std::string size_text(cv::Size size) {
  return fmt::format("{}×{}", size.width, size.height);
}

std::string limits_text() {
  return fmt::format("the limits are {} megapixels and {} pixels a side", kMaxPixels / 1'000'000, kMaxSide);
}

std::string size_problem(int64_t width, int64_t height) {
  if (width < 1 || height < 1) return "it has no pixels";
  if (width <= kMaxSide && height <= kMaxSide && width * height <= kMaxPixels) return {};
  return fmt::format("it is {}×{}, and {}", width, height, limits_text());
}

}  // namespace vergence
