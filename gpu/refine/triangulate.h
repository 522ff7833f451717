#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

struct ScenePoint {
  float x;
  float y;
  float z;
};

/// The camera of a rectified pair, as far as triangulation needs it.
struct Triangulation {
  double focal_x;
  double focal_y;
  double focal_times_baseline;
  double doffs;
  double cx;
  double cy;

  /// In metres, or +infinity if the disparity is invalid or lies at or beyond infinity.
  VERGENCE_HD float depth_of(float disparity) const {
    const double shift = disparity + doffs;
    return shift > 0 && disparity < INFINITY ? static_cast<float>(focal_times_baseline / shift) : INFINITY;
  }

  /// In the left camera's frame. Without a depth, every coordinate is +infinity.
  VERGENCE_HD ScenePoint point_at(double x, double y, float depth) const {
    if (depth == INFINITY) return {depth, depth, depth};
    return {static_cast<float>((x - cx) * depth / focal_x), static_cast<float>((y - cy) * depth / focal_y),
            depth};
  }
};

// The results' memory is lent.
Image<float> triangulate_depths(Device& device, const DisparityMap& disparity, const Triangulation& camera);
Image<ScenePoint> triangulate_points(Device& device, const DisparityMap& disparity,
                                     const Triangulation& camera);

}  // namespace vergence
