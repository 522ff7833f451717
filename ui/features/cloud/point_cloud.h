#pragma once

#include <QRgb>
#include <optional>

#include "app/pipeline/pipeline.h"

namespace vergence {

/// The cameras that a cloud is made with, and where its middle is. It is kept while the sliders move, so that
/// the cloud holds still.
struct CloudFraming {
  Geometry geometry;
  cv::Size image_size;
  cv::Vec3f centre;  ///< On the ray through the image's middle, at the median depth.

  /// In the left camera's frame: x right, y down, z ahead. Empty without a depth.
  std::optional<cv::Vec3f> point_of(cv::Point pixel, float disparity) const;
};

/// With the pair's own geometry, or else an assumed one. Empty if no pixel has a depth.
std::optional<CloudFraming> frame_cloud(const MatchResult& result);

struct CloudPoint {
  cv::Vec3f place;
  QRgb color;
  int pixel;  ///< y × width + x.
};

struct PointCloud {
  std::vector<CloudPoint> points;
  int stride = 1;  ///< Pixels from one point to the next: more than 1 for a large image.
};

/// Leaves out what is far beyond the middle, and unless `has_outliers`, the outliers and the lone points that
/// hang between two surfaces.
PointCloud make_cloud(const MatchResult& result, const CloudFraming& framing, bool has_outliers);

}  // namespace vergence
