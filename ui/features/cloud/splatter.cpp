#include "ui/features/cloud/splatter.h"

#include <opencv2/core/utility.hpp>

namespace vergence {
namespace {

/// Eye-dome lighting (Boucheny, 2009): a point is the darker, the farther it lies behind its neighbours in
/// the picture. That outlines objects and shows relief, without any normals.
void shade_depth_edges(QImage& image, const cv::Mat1f& depths) {
  auto* colors = reinterpret_cast<QRgb*>(image.bits());
  constexpr float kStrength = 5;
  constexpr float kNoise = 0.012F;  // Smaller steps are the matcher's, and would speckle every road.
  constexpr int kLift = 22;         // Black would have no shades.
  const int reach = std::max(1, depths.cols / 900);
  cv::parallel_for_({0, depths.rows}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      const float* row = depths[y];
      const float* above = depths[std::max(y - reach, 0)];
      const float* below = depths[std::min(y + reach, depths.rows - 1)];
      for (int x = 0; x < depths.cols; ++x) {
        const float depth = row[x];
        float behind = 0;
        for (const float other :
             {above[x], below[x], row[std::max(x - reach, 0)], row[std::min(x + reach, depths.cols - 1)]})
          behind += other < depth ? std::max(0.0F, 1 - kNoise - other / depth) : 0;
        // The backdrop is infinitely far, so it gets a dark line around the points.
        if (depth == INFINITY && behind == 0) continue;
        const auto light = static_cast<int>(256 * (0.35F + 0.65F / (1 + kStrength * behind)));
        const auto lit = [light](int level) { return (kLift + level * (255 - kLift) / 255) * light >> 8; };
        QRgb& color = colors[y * depths.cols + x];
        color = qRgb(lit(qRed(color)), lit(qGreen(color)), lit(qBlue(color)));
      }
    }
  });
}

}  // namespace

Splats splat(const PointCloud& cloud, const CloudFraming& framing, const Projection& projection,
             float point_size, QImage backdrop) {
  constexpr float kOverlap = 1.4F;  // Closes the cracks in surfaces that are seen at a slant.
  constexpr float kWidest = 48;
  const cv::Size size(backdrop.width(), backdrop.height());
  Splats splats{std::move(backdrop), cv::Mat1i(size, -1), cv::Mat1f(size, INFINITY)};
  auto* colors = reinterpret_cast<QRgb*>(splats.image.bits());
  cv::Mat1f& depths = splats.depths;

  const auto spread = static_cast<float>(point_size * kOverlap * cloud.stride * projection.focal() /
                                         framing.geometry.focal_px);
  const auto covered = [](float middle, float side, int limit) {
    const auto edge = [limit](float place) {
      return static_cast<int>(std::clamp<float>(place + 0.5F, 0, limit));
    };
    return cv::Range(edge(middle - side / 2), edge(middle + side / 2));
  };
  for (const CloudPoint& point : cloud.points) {
    const std::optional<cv::Vec3f> seen = projection.project(point.place);
    if (!seen) continue;
    const float depth = (*seen)[2];
    const float extent = cloud.voxel_m > 0 ? point_size * kOverlap * cloud.voxel_m * projection.focal()
                                           : spread * point.place[2];
    const float side = std::clamp(extent / depth, std::max(1.0F, point_size), kWidest);
    const cv::Range columns = covered((*seen)[0], side, depths.cols);
    const cv::Range rows = covered((*seen)[1], side, depths.rows);
    for (int y = rows.start; y < rows.end; ++y) {
      for (int x = columns.start; x < columns.end; ++x) {
        if (depth >= depths(y, x)) continue;
        depths(y, x) = depth;
        splats.pixels(y, x) = point.pixel;
        colors[y * depths.cols + x] = point.color;
      }
    }
  }
  shade_depth_edges(splats.image, depths);
  return splats;
}

}  // namespace vergence
