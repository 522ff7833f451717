#pragma once

#include <QLine>
#include <QList>

#include "app/probe/probe_reading.h"
#include "ui/model/presentation.h"

namespace vergence {

/// A probe's reading, with the shapes that the window draws for it.
struct Reading : ProbeReading {
  QPoint pixel() const { return {probe.pixel.x, probe.pixel.y}; }
  /// Swaps the coordinates for a vertical pair, so that x runs along the baseline; and swaps them back.
  QPoint turned(QPoint point) const { return is_vertical ? point.transposed() : point; }
  /// The pixels of the right view that were searched, as far as they exist.
  QLine searched() const;
  /// The edges of the cross region.
  QList<QLine> outline() const;
};

/// Reads a pixel's probe from the result. It returns nothing if the result has no probe there.
std::optional<Reading> read_probe(const Presentation& shown, QPoint pixel);

/// The left pixel that is matched with this one of the right view: the foremost, or else the closest miss.
QPoint left_pixel_of(const MatchResult& result, QPoint in_right_view);

/// The nearest pixel within `reach` that has a truth, or else `pixel` itself.
QPoint nearest_with_truth(const cv::Mat1f& truth, QPoint pixel, int reach);

}  // namespace vergence
