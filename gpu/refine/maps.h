// The maps that the steps after matching pass along.
#pragma once

#include <limits>

#include "gpu/runtime/image.h"

namespace vergence {

/// The values are those of the exported outlier image.
enum PixelClass : uint8_t { kMismatched = 0, kNoEvidence = 64, kOccluded = 128, kConsistent = 255 };

using OutlierMap = Image<uint8_t>;

/// In pixels: the left pixel (x, y) is seen at (x − d, y) in the right image.
using DisparityMap = Image<float>;

inline constexpr float kInvalidDisparity = std::numeric_limits<float>::infinity();

/// The whole disparity that a subpixel one came from.
VERGENCE_HD inline int whole_disparity(float disparity) {
  return static_cast<int>(std::ceil(disparity - 0.5F));
}

}  // namespace vergence
