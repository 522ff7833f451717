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
  cv::Vec3f centre;  ///< The centre lies on the ray through the image's middle, at the median depth.

  /// Returns the point in the left camera's frame (x right, y down, z ahead), or nothing if it has no depth.
  std::optional<cv::Vec3f> point_of(cv::Point pixel, float disparity) const;
};

/// Frames the cloud with the pair's geometry, or else with an assumed one. It returns nothing if no pixel has
/// a depth.
std::optional<CloudFraming> frame_cloud(const MatchResult& result);

struct CloudPoint {
  cv::Vec3f place;
  QRgb color;
  int pixel;  ///< The index of its pixel, which is y × width + x.
};

struct PointCloud {
  std::vector<CloudPoint> points;
  int stride = 1;  ///< The pixels from one point to the next. A large image is thinned out.
};

/// Leaves out what is far beyond the middle, and unless `has_outliers`, the outliers and the lone points that
/// hang between two surfaces.
PointCloud make_cloud(const MatchResult& result, const CloudFraming& framing, bool has_outliers);

}  // namespace vergence
