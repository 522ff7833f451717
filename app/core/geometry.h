#pragma once

#include <cmath>
#include <opencv2/core/matx.hpp>

#include "gpu/refine/triangulate.h"

namespace vergence {

/// The camera of a rectified pair, which turns disparities into metres.
struct Geometry {
  double focal_px = 0;  ///< The horizontal focal length, fx.
  double baseline_m = 0;
  double doffs = 0;  ///< How far the right principal point lies beyond the left one, along the baseline.
  double cx = 0;     ///< The principal point of the left view.
  double cy = 0;
  double aspect = 1;         ///< The ratio fy / fx, which is 1 for square pixels.
  bool is_vertical = false;  ///< The second camera is below the first, so disparities run along columns.
  double rms_px = 0;         ///< The reprojection error that the calibration states, if it does.

  double focal_y_px() const { return focal_px * aspect; }

  /// The product f·B, with the focal length along the baseline.
  double focal_times_baseline() const { return (is_vertical ? focal_y_px() : focal_px) * baseline_m; }

  Triangulation triangulation() const {
    return {focal_px, focal_y_px(), focal_times_baseline(), doffs, cx, cy};
  }

  /// Returns the depth in metres, or +infinity if the disparity is invalid or lies at or beyond infinity.
  float depth_of(float disparity) const { return triangulation().depth_of(disparity); }

  /// Returns the point that a pixel shows at this depth, in the left camera's frame.
  cv::Vec3f point_at(double x, double y, float depth) const {
    const ScenePoint point = triangulation().point_at(x, y, depth);
    return {point.x, point.y, point.z};
  }

  bool operator==(const Geometry&) const = default;
};

}  // namespace vergence
