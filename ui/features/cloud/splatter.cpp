#include "ui/features/cloud/splatter.h"

#include "ui/widgets/look.h"

namespace vergence {

Splats splat(const PointCloud& cloud, const CloudFraming& framing, const Orbit& orbit, QSize size) {
  constexpr float kOverlap = 1.4F;  // Closes the cracks in surfaces that are seen at a slant.
  constexpr float kWidest = 48;
  Splats splats{QImage(size, QImage::Format_RGB32), cv::Mat1i(size.height(), size.width(), -1)};
  if (splats.image.isNull()) throw std::bad_alloc();
  splats.image.fill(kCanvasColor);
  auto* colors = reinterpret_cast<QRgb*>(splats.image.bits());
  cv::Mat1f depths(splats.pixels.size(), INFINITY);

  const Projection projection(framing, orbit, size);
  const auto spread =
      static_cast<float>(kOverlap * cloud.stride * projection.focal() / framing.geometry.focal_px);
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
    const float side = std::clamp(spread * point.place[2] / depth, 1.0F, kWidest);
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
  return splats;
}

}  // namespace vergence
