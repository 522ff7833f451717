#pragma once

#include <QPointF>
#include <QSizeF>

#include "ui/features/cloud/point_cloud.h"

namespace vergence {

/// Where the viewer stands. With no angles, no shift and a zoom of 1, that is where the left camera stood.
struct Orbit {
  float yaw = 0.3F;     ///< In radians, to the right of the camera.
  float pitch = 0.22F;  ///< Above it.
  float zoom = 1;
  cv::Vec3f shift{};  ///< Of the pivot from the cloud's centre, in units of the centre's depth.

  /// From the camera's axes to the viewer's.
  cv::Matx33f rotation() const;
  /// As if the cloud were taken by its front, and dragged that many pixels.
  void turn(QPointF distance);
};

/// Takes points to a canvas.
class Projection {
 public:
  Projection(const CloudFraming& framing, const Orbit& orbit, QSizeF canvas);

  /// Column, row and depth; empty for what is behind the viewer.
  std::optional<cv::Vec3f> project(const cv::Vec3f& point) const {
    const cv::Vec3f seen = rotation_ * (point - eye_);
    if (seen[2] < nearest_) return std::nullopt;
    const float scale = focal_ / seen[2];
    return cv::Vec3f(middle_.x + seen[0] * scale, middle_.y + seen[1] * scale, seen[2]);
  }

  /// In the canvas's pixels.
  float focal() const { return focal_; }

 private:
  cv::Matx33f rotation_;
  cv::Vec3f eye_;
  cv::Point2f middle_;
  float focal_;
  float nearest_;
};

}  // namespace vergence
