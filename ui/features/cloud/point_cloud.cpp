#include "ui/features/cloud/point_cloud.h"

#include <algorithm>

#include "app/render/depth_picture.h"
#include "ui/model/layers.h"

namespace vergence {
namespace {

constexpr double kMostPoints = 1.5e6;

int stride_for(cv::Size size, double most) {
  return std::max(1, static_cast<int>(std::ceil(std::sqrt(size.area() / most))));
}

/// A sample of the valid ones, in rising order.
std::vector<float> sorted_disparities(const cv::Mat1f& map) {
  const int stride = stride_for(map.size(), 2e4);
  std::vector<float> values;
  for (int y = 0; y < map.rows; y += stride) {
    for (int x = 0; x < map.cols; x += stride) {
      if (std::isfinite(map(y, x))) values.push_back(map(y, x));
    }
  }
  std::ranges::sort(values);
  return values;
}

/// A normal lens. Cameras that converge give disparities around 0, so those are moved away from infinity.
Geometry assumed_geometry(cv::Size size, const std::vector<float>& sorted) {
  const double low = sorted[sorted.size() / 20];
  const double high = sorted[sorted.size() * 19 / 20];
  return {.focal_px = 1.0 * std::max(size.width, size.height),
          .baseline_m = 1,
          .doffs = std::max(0.0, std::max((high - low) / 8, 1.0) - low),
          .cx = size.width / 2.0,
          .cy = size.height / 2.0};
}

/// Each pixel's colour, and the bar that explains them if they are not the image's.
std::pair<cv::Mat3b, std::optional<ColorBar>> colors_of(const MatchResult& result,
                                                        const CloudFraming& framing, const CloudLook& look) {
  const Geometry& camera = framing.geometry;
  const bool is_metric = result.pair->geometry.has_value();
  if (look.coloring == CloudColoring::Depth) {
    const DisparityStyle style{look.map, look.disparities};
    if (!is_metric) return {render_disparity(result, style), disparity_bar(look.map, look.disparities)};
    return {render_depth(result, camera, style), depth_bar(look.map, camera, look.disparities)};
  }
  if (look.coloring == CloudColoring::Height) {
    cv::Mat1f heights(result.disparity.size());
    heights.forEach([&](float& height, const int* at) {
      height =
          framing.floor - camera.point_at(at[1], at[0], camera.depth_of(result.disparity(at[0], at[1])))[1];
    });
    const ValueRange range{0, std::max(framing.floor - framing.ceiling, 1e-3F)};
    return {colorize(heights, look.map, range),
            is_metric ? std::optional(value_bar(look.map, range, "m")) : std::nullopt};
  }
  if (look.coloring == CloudColoring::Confidence && !result.confidence.empty())
    return {colorize(result.confidence, ColorMap::Viridis, {0, 1}), value_bar(ColorMap::Viridis, {0, 1}, "")};
  return {result.pair->left.to_bgr(), std::nullopt};
}

/// Only the nearer points count, since the sky would be both above and below everything.
void find_floor_and_ceiling(const cv::Mat1f& map, CloudFraming& framing) {
  const int stride = stride_for(map.size(), 2e4);
  std::vector<float> levels = {framing.centre[1]};
  for (int y = 0; y < map.rows; y += stride) {
    for (int x = 0; x < map.cols; x += stride) {
      const std::optional<cv::Vec3f> point = framing.point_of({x, y}, map(y, x));
      if (point && (*point)[2] < 2 * framing.centre[2]) levels.push_back((*point)[1]);
    }
  }
  std::ranges::sort(levels);
  framing.ceiling = levels[levels.size() / 50];
  framing.floor = levels[levels.size() * 49 / 50];
}

}  // namespace

std::optional<cv::Vec3f> CloudFraming::point_of(cv::Point pixel, float disparity) const {
  const float depth = geometry.depth_of(disparity);
  if (!std::isfinite(depth)) return std::nullopt;
  return geometry.point_at(pixel.x, pixel.y, depth);
}

std::optional<CloudFraming> frame_cloud(const MatchResult& result) {
  const cv::Size size = result.disparity.size();
  std::vector<float> sorted = sorted_disparities(result.disparity);
  if (sorted.empty()) return std::nullopt;
  CloudFraming framing{result.pair->geometry.value_or(assumed_geometry(size, sorted)), size, {}};
  std::erase_if(sorted, [&](float value) { return !std::isfinite(framing.geometry.depth_of(value)); });
  if (sorted.empty()) return std::nullopt;
  framing.centre = framing.point_of({size.width / 2, size.height / 2}, sorted[sorted.size() / 2]).value();
  find_floor_and_ceiling(result.disparity, framing);
  return framing;
}

PointCloud make_cloud(const MatchResult& result, const CloudFraming& framing, const CloudLook& look) {
  const cv::Mat1f& map = result.disparity;
  const CloudFilter filter = result.pair->geometry ? look.filter : CloudFilter{look.filter.is_clean};
  const cv::Mat1b selected = select_points(map, result.outliers, result.pair->left, framing.geometry, filter);
  const auto [colors, bar] = colors_of(result, framing, look);
  PointCloud cloud{{}, stride_for(map.size(), kMostPoints), bar};
  cloud.points.reserve(map.total() / cloud.stride / cloud.stride);
  for (int y = 0; y < map.rows; y += cloud.stride) {
    for (int x = 0; x < map.cols; x += cloud.stride) {
      const std::optional<cv::Vec3f> place =
          selected(y, x) != 0 ? framing.point_of({x, y}, map(y, x)) : std::nullopt;
      if (!place) continue;
      const cv::Vec3b& color = colors(y, x);
      cloud.points.push_back({*place, qRgb(color[2], color[1], color[0]), y * map.cols + x});
    }
  }
  return cloud;
}

PointCloud make_fused_cloud(const std::vector<ColoredPoint>& points, float voxel_m,
                            const CloudFraming& framing, const CloudLook& look) {
  const bool by_depth = look.coloring == CloudColoring::Depth;
  const bool by_height = look.coloring == CloudColoring::Height;
  const ValueRange metres = depth_range(framing.geometry, look.disparities);
  const ValueRange heights{0, std::max(framing.floor - framing.ceiling, 1e-3F)};
  PointCloud cloud{.points = {}, .voxel_m = voxel_m};
  if (by_depth) cloud.color_bar = depth_bar(look.map, framing.geometry, look.disparities);
  if (by_height) cloud.color_bar = value_bar(look.map, heights, "m");
  const cv::Mat3b table = color_table(look.map);
  cloud.points.reserve(points.size());
  for (const auto& [place, own_color] : points) {
    const float depth = std::abs(place[2]);
    if (depth < look.filter.nearest_m || depth > look.filter.farthest_m) continue;
    cv::Vec3b color = own_color;
    if (by_depth || by_height) {
      const float share = by_height ? (framing.floor - place[1]) / heights.high
                                    : std::log(metres.high / depth) / std::log(metres.high / metres.low);
      color = table(0, cvRound(UINT8_MAX * std::clamp(share, 0.0F, 1.0F)));
    }
    cloud.points.push_back({place, qRgb(color[2], color[1], color[0]), -1});
  }
  return cloud;
}

}  // namespace vergence
