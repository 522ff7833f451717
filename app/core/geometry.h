#pragma once

#include <cmath>

namespace vergence {

/// What turns a rectified pair's disparity into metres.
struct Geometry {
  double focal_px = 0;
  double baseline_m = 0;
  double doffs = 0;  ///< The right principal point's column minus the left's.
  double cx = 0;     ///< The left principal point.
  double cy = 0;

  /// In metres; +infinity for an invalid disparity, or one at or beyond infinity.
  float depth_of(float disparity) const {
    const double shift = disparity + doffs;
    return std::isfinite(disparity) && shift > 0 ? static_cast<float>(focal_px * baseline_m / shift)
                                                 : INFINITY;
  }

  bool operator==(const Geometry&) const = default;
};

}  // namespace vergence
