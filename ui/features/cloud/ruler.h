#pragma once

#include "ui/features/cloud/cloud_renderer.h"

class QPainter;

namespace vergence {

/// Measures between two pixels of the left view, so its length follows the result.
class Ruler {
 public:
  /// Adds an end of the ruler. A third end starts a new measurement.
  void add_end(cv::Point pixel);
  void clear() { ends_.clear(); }
  const std::vector<cv::Point>& ends() const { return ends_; }

  /// Says how long the ruler is, what to do next, or why it has no length.
  QString text(const CloudPicture& picture) const;
  void paint(QPainter& painter, const CloudPicture& picture, QSizeF canvas) const;

 private:
  /// Returns the length, or nothing unless both ends have a depth.
  QString reading(const CloudPicture& picture) const;

  std::vector<cv::Point> ends_;
};

}  // namespace vergence
