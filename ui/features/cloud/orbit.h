#pragma once

#include <QPointF>
#include <QSizeF>

#include "ui/features/cloud/point_cloud.h"

namespace vergence {

/// Where the viewer stands. With no angles, no shift and a zoom of 1, that is where the left camera stood.
struct Orbit {
  float yaw = 0.3F;     ///< The angle to the right of the camera, in radians.
  float pitch = 0.22F;  ///< The angle above the camera, in radians.
  float zoom = 1;
  cv::Vec3f shift{};  ///< How far the pivot is from the cloud's centre, in units of the centre's depth.

  /// The rotation from the camera's axes to the viewer's.
  cv::Matx33f rotation() const;
  /// Turns the view as if the cloud were held by its front and dragged that many pixels.
  void turn(QPointF distance);
};

/// Projects points in space onto a canvas.
class Projection {
 public:
  Projection(const CloudFraming& framing, const Orbit& orbit, QSizeF canvas);

  /// Returns the point's column, row and depth, or nothing if it is behind the viewer.
  std::optional<cv::Vec3f> project(const cv::Vec3f& point) const {
    const cv::Vec3f seen = rotation_ * (point - eye_);
    if (seen[2] < nearest_) return std::nullopt;
    const float scale = focal_ / seen[2];
    return cv::Vec3f(middle_.x + seen[0] * scale, middle_.y + seen[1] * scale, seen[2]);
  }

  /// The focal length, in the canvas's pixels.
  float focal() const { return focal_; }

 private:
  cv::Matx33f rotation_;
  cv::Vec3f eye_;
  cv::Point2f middle_;
  float focal_;
  float nearest_;
};

}  // namespace vergence
