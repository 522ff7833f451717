#include "app/camera/cloud_file.h"

#include <fmt/format.h>

#include <bit>

#include "gpu/refine/maps.h"

namespace vergence {
namespace {

/// A real surface continues on at least one side of a pixel, unless it is seen almost edge-on.
bool flies_between_surfaces(const cv::Mat1f& map, int x, int y) {
  const auto is_apart = [&](int other_x, int other_y) {
    return other_x >= 0 && other_y >= 0 && other_x < map.cols && other_y < map.rows &&
           std::abs(map(other_y, other_x) - map(y, x)) > 0.8F;
  };
  return (is_apart(x - 1, y) && is_apart(x + 1, y)) || (is_apart(x, y - 1) && is_apart(x, y + 1));
}

}  // namespace

cv::Mat1b select_points(const cv::Mat1f& disparity, const cv::Mat1b& outliers, const HostPicture& left,
                        const Geometry& geometry, const CloudFilter& filter) {
  cv::Mat1b selected(disparity.size());
  for (int y = 0; y < disparity.rows; ++y) {
    for (int x = 0; x < disparity.cols; ++x) {
      const float depth = geometry.depth_of(disparity(y, x));
      const bool is_in_range =
          std::isfinite(depth) && depth >= filter.nearest_m && depth <= filter.farthest_m;
      const bool is_doubtful =
          filter.is_clean && (outliers(y, x) != kConsistent || flies_between_surfaces(disparity, x, y));
      selected(y, x) = is_in_range && !is_doubtful && (left.valid.empty() || left.valid(y, x) != 0) ? 1 : 0;
    }
  }
  return selected;
}

std::string encode_cloud(const cv::Mat1f& disparity, const cv::Mat1b& selected, const HostPicture& left,
                         const Geometry& geometry) {
  const cv::Mat3b colors = left.to_bgr();
  std::vector<ColoredPoint> points;
  for (int y = 0; y < disparity.rows; ++y) {
    for (int x = 0; x < disparity.cols; ++x) {
      if (selected(y, x) != 0)
        points.push_back({geometry.point_at(x, y, geometry.depth_of(disparity(y, x))), colors(y, x)});
    }
  }
  return encode_points(points);
}

std::string encode_points(const std::vector<ColoredPoint>& points) {
  static_assert(std::endian::native == std::endian::little);
  std::string rows;
  for (const auto& [place, bgr] : points) {
    const auto bytes = std::bit_cast<std::array<char, sizeof place>>(place.val);
    rows.append(bytes.data(), bytes.size());
    for (const int channel : {2, 1, 0}) rows.push_back(static_cast<char>(bgr[channel]));
  }
  return fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment metres; x right, y down, z forward\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n{}",
      points.size(), rows);
}

}  // namespace vergence
