#pragma once

#include <QImage>

#include "ui/features/cloud/orbit.h"

namespace vergence {

struct Splats {
  QImage image;
  cv::Mat1i pixels;  ///< For each pixel of the image, this holds the CloudPoint::pixel drawn there, or −1.
  cv::Mat1f depths;  ///< How far that point is from the viewer, or +infinity.
};

/// Draws each point on the backdrop as a square. At a `point_size` of 1, that has the size of its pixel in
/// the scene. The nearest point wins, and is darkened where it lies behind an edge of depth.
Splats splat(const PointCloud& cloud, const CloudFraming& framing, const Projection& projection,
             float point_size, QImage backdrop);

}  // namespace vergence
