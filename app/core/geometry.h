#pragma once

#include <cmath>

namespace vergence {

/// The camera of a rectified pair, which turns disparities into metres.
struct Geometry {
  double focal_px = 0;
  double baseline_m = 0;
  double doffs = 0;  ///< The column of the right principal point minus that of the left one.
  double cx = 0;     ///< The principal point of the left view.
  double cy = 0;

  /// Returns the depth in metres, or +infinity if the disparity is invalid or lies at or beyond infinity.
  float depth_of(float disparity) const {
    const double shift = disparity + doffs;
    return std::isfinite(disparity) && shift > 0 ? static_cast<float>(focal_px * baseline_m / shift)
                                                 : INFINITY;
  }

  bool operator==(const Geometry&) const = default;
};

}  // namespace vergence
