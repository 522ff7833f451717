#include "ui/features/cloud/orbit.h"

#include <algorithm>
#include <numbers>

namespace vergence {

cv::Matx33f Orbit::rotation() const {
  const cv::Matx33f sideways(std::cos(yaw), 0, std::sin(yaw), 0, 1, 0, -std::sin(yaw), 0, std::cos(yaw));
  const cv::Matx33f downwards(1, 0, 0, 0, std::cos(pitch), -std::sin(pitch), 0, std::sin(pitch),
                              std::cos(pitch));
  return downwards * sideways;
}

void Orbit::turn(QPointF distance) {
  constexpr double kRadiansPerPixel = 0.005;
  constexpr float kStraightDown = std::numbers::pi_v<float> / 2;
  yaw -= static_cast<float>(distance.x() * kRadiansPerPixel);
  pitch =
      std::clamp(pitch + static_cast<float>(distance.y() * kRadiansPerPixel), -kStraightDown, kStraightDown);
}

Projection::Projection(const CloudFraming& framing, const Orbit& orbit, QSizeF canvas)
    : rotation_(orbit.rotation()),
      middle_(static_cast<float>(canvas.width() / 2), static_cast<float>(canvas.height() / 2)) {
  const double fit =
      std::min(canvas.width() / framing.image_size.width, canvas.height() / framing.image_size.height);
  focal_ = static_cast<float>(framing.filling * fit * framing.geometry.focal_px);
  const float distance = framing.centre[2] / orbit.zoom;
  eye_ = framing.centre + orbit.shift * framing.centre[2] - rotation_.t() * cv::Vec3f(0, 0, distance);
  nearest_ = distance / 20;
}

}  // namespace vergence
