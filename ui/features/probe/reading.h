#pragma once

#include <QLine>
#include <QList>

#include "ui/model/presentation.h"

namespace vergence {

/// A probed pixel with all that is known about it.
struct Reading {
  PixelProbe probe;
  Parameters parameters;
  int image_width = 0;         ///< For a vertical pair, this is the height.
  float disparity = INFINITY;  ///< Its disparity in the final map.
  float truth = INFINITY;
  bool is_hidden = false;  ///< Whether the truth says that the right camera cannot see it.
  bool has_image = true;   ///< This is false where rectification left no image.
  bool is_vertical = false;

  QPoint pixel() const { return {probe.pixel.x, probe.pixel.y}; }
  /// Swaps the coordinates for a vertical pair, so that x runs along the baseline; and swaps them back.
  QPoint turned(QPoint point) const { return is_vertical ? point.transposed() : point; }
  bool has_truth() const { return std::isfinite(truth); }
  /// The pixels of the right view that were searched, as far as they exist.
  QLine searched() const;
  /// The edges of the cross region.
  QList<QLine> outline() const;
};

/// The map's values along the baseline through the pixel, as one row.
cv::Mat1f line_through(const cv::Mat1f& map, QPoint pixel, bool is_vertical);

/// Reads a pixel's probe from the result. It returns nothing if the result has no probe there.
std::optional<Reading> read_probe(const Presentation& shown, QPoint pixel);

/// The left pixel that is matched with this one of the right view: the foremost, or else the closest miss.
QPoint left_pixel_of(const MatchResult& result, QPoint in_right_view);

/// The nearest pixel within `reach` that has a truth, or else `pixel` itself.
QPoint nearest_with_truth(const cv::Mat1f& truth, QPoint pixel, int reach);

}  // namespace vergence
