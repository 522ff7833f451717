#pragma once

#include <QRgb>
#include <optional>

#include "ui/model/presentation.h"

namespace vergence {

/// The cameras that a cloud is made with, and where its middle is. It is kept while the sliders move, so that
/// the cloud holds still.
struct CloudFraming {
  Geometry geometry;
  cv::Size image_size;
  cv::Vec3f centre;       ///< The centre lies on the ray through the image's middle, at the median depth.
  float floor = 0;        ///< The y of the lowest points, which is the largest, since y points down.
  float ceiling = 0;      ///< The y of the highest.
  float filling = 0.85F;  ///< The share of the canvas that the picture takes, as the camera sees it.

  /// Returns the point in the left camera's frame (x right, y down, z ahead), or nothing if it has no depth.
  std::optional<cv::Vec3f> point_of(cv::Point pixel, float disparity) const;
};

/// Frames the cloud with the pair's geometry, or else with an assumed one. It returns nothing if no pixel has
/// a depth.
std::optional<CloudFraming> frame_cloud(const MatchResult& result);

struct CloudPoint {
  cv::Vec3f place;
  QRgb color;
  int pixel;  ///< The index of its pixel, which is y × width + x, or −1 if it has none.
};

struct PointCloud {
  std::vector<CloudPoint> points;
  int stride = 1;  ///< The pixels from one point to the next. A large image is thinned out.
  std::optional<ColorBar> color_bar{};
  float voxel_m = 0;  ///< A fused cloud's points have this size, and not that of a pixel.
};

/// What decides the points and their colours.
struct CloudLook {
  CloudFilter filter{};  ///< Its distances count only for a pair with a camera.
  CloudColoring coloring = CloudColoring::Image;
  ColorMap map = ColorMap::Jet;
  ValueRange disparities{};  ///< Colouring by depth spans these.

  bool operator==(const CloudLook&) const = default;
};

PointCloud make_cloud(const MatchResult& result, const CloudFraming& framing, const CloudLook& look);
/// Fused points have no confidence, and keep their own colours in its place.
PointCloud make_fused_cloud(const std::vector<ColoredPoint>& points, float voxel_m,
                            const CloudFraming& framing, const CloudLook& look);

}  // namespace vergence
