#include "ui/features/cloud/point_cloud.h"

#include <algorithm>

namespace vergence {
namespace {

constexpr double kMostPoints = 1.5e6;
constexpr float kFarthestInMedians = 8;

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

bool hangs_between_surfaces(const cv::Mat1f& map, int x, int y) {
  const auto is_apart = [&](int other_x, int other_y) {
    return other_x >= 0 && other_y >= 0 && other_x < map.cols && other_y < map.rows &&
           std::abs(map(other_y, other_x) - map(y, x)) > 1.5F;
  };
  return (is_apart(x - 1, y) && is_apart(x + 1, y)) || (is_apart(x, y - 1) && is_apart(x, y + 1));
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
  return framing;
}

PointCloud make_cloud(const MatchResult& result, const CloudFraming& framing, bool has_outliers) {
  const cv::Mat1f& map = result.disparity;
  const cv::Mat3b colors = result.pair->left.to_bgr();
  PointCloud cloud{{}, stride_for(map.size(), kMostPoints)};
  cloud.points.reserve(map.total() / cloud.stride / cloud.stride);
  for (int y = 0; y < map.rows; y += cloud.stride) {
    for (int x = 0; x < map.cols; x += cloud.stride) {
      if (!has_outliers && (result.outliers(y, x) != kConsistent || hangs_between_surfaces(map, x, y)))
        continue;
      const std::optional<cv::Vec3f> place = framing.point_of({x, y}, map(y, x));
      if (!place || (*place)[2] > kFarthestInMedians * framing.centre[2]) continue;
      const cv::Vec3b& color = colors(y, x);
      cloud.points.push_back({*place, qRgb(color[2], color[1], color[0]), y * map.cols + x});
    }
  }
  return cloud;
}

}  // namespace vergence
