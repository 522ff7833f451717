#pragma once

#include "app/evaluate/evaluation.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

/// A probed pixel with all that is known about it.
struct ProbeReading {
  PixelProbe probe;
  Parameters parameters;
  int image_width = 0;         ///< For a vertical pair, this is the height.
  float disparity = INFINITY;  ///< Its disparity in the final map.
  float truth = INFINITY;
  bool is_hidden = false;  ///< Whether the truth says that the right camera cannot see it.
  bool has_image = true;   ///< This is false where rectification left no image.
  bool is_vertical = false;
  bool is_blown_out = false;  ///< Most pixels around it are white.

  /// The pixel's coordinate along the baseline.
  int column() const { return is_vertical ? probe.pixel.y : probe.pixel.x; }
  bool has_truth() const { return std::isfinite(truth); }
};

/// The map's values along the epipolar line through the pixel, as one row.
cv::Mat1f line_through(const cv::Mat1f& map, cv::Point pixel, bool is_vertical);

/// It returns nothing if the result has no probe at that pixel. `truth` may be null.
std::optional<ProbeReading> read_probe(const MatchResult& result, const SharedTruth& truth, cv::Point pixel);

}  // namespace vergence
