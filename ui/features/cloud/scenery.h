// What the 3D view draws around the points, so that the eye can tell where they are and how large.
#pragma once

#include "ui/features/cloud/splatter.h"

namespace vergence {

/// Its blue is lighter than asphalt in the shade and unlike any grey, so that neither vanishes into it.
QImage make_backdrop(QSize size);

void paint_floor_grid(QImage& image, const CloudFraming& framing, const Projection& projection);

void paint_path(QImage& image, const std::vector<cv::Vec3f>& path, const Projection& projection);
/// Draws the left camera with its axes. The points go over it.
void paint_camera(QImage& image, const CloudFraming& framing, const Projection& projection);
/// Labels the grid's lines with their distances from the camera, where no point is drawn.
void paint_distances(Splats& splats, const CloudFraming& framing, const Projection& projection);

}  // namespace vergence
