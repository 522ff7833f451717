#pragma once

#include <QLine>
#include <QList>

#include "ui/model/presentation.h"

namespace vergence {

/// A probed pixel with all that is known about it.
struct Reading {
  PixelProbe probe;
  Parameters parameters;
  int image_width = 0;
  float disparity = INFINITY;  ///< Its disparity in the final map.
  float truth = INFINITY;
  bool is_hidden = false;  ///< Whether the truth says that the right camera cannot see it.
  bool has_image = true;   ///< This is false where rectification left no image.

  QPoint pixel() const { return {probe.pixel.x, probe.pixel.y}; }
  bool has_truth() const { return std::isfinite(truth); }
  /// The pixels of the right view that were searched, as far as they exist.
  QLine searched() const;
  /// The edges of the cross region.
  QList<QLine> outline() const;
};

/// Reads a pixel's probe from the result. It returns nothing if the result has no probe there.
std::optional<Reading> read_probe(const Presentation& shown, QPoint pixel);

/// The left pixel that is matched with this one of the right view: the foremost, or else the closest miss.
QPoint left_pixel_of(const cv::Mat1f& disparity, QPoint in_right_view);

/// The nearest pixel within `reach` that has a truth, or else `pixel` itself.
QPoint nearest_with_truth(const cv::Mat1f& truth, QPoint pixel, int reach);

}  // namespace vergence
