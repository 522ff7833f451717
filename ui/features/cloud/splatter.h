#pragma once

#include <QImage>

#include "ui/features/cloud/orbit.h"

namespace vergence {

struct Splats {
  QImage image;
  cv::Mat1i pixels;  ///< For each pixel of the image, this holds the CloudPoint::pixel drawn there, or −1.
};

/// Draws each point as a square of the size that its pixel has in the scene. The nearest one wins.
Splats splat(const PointCloud& cloud, const CloudFraming& framing, const Orbit& orbit, QSize size);

}  // namespace vergence
