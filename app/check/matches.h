// Points that both views show.
#pragma once

#include <algorithm>
#include <functional>

#include "app/core/quantile.h"
#include "app/core/stereo_pair.h"

namespace vergence {

/// One point of the scene, where each of the full views shows it.
struct PointMatch {
  cv::Point2d left;
  cv::Point2d right;

  double disparity() const { return left.x - right.x; }
  double row_offset() const { return left.y - right.y; }
};

using PointMatches = std::vector<PointMatch>;

/// SIFT matches in any direction, to a fraction of a pixel. There are none if too few are found to trust
/// them.
PointMatches match_features(const StereoPair& pair);

/// A coarse match shrinks the views to this many pixels, unless it is told otherwise.
inline constexpr int kCoarsePixels = 40'000;

/// The sure pixels of a coarse match along the rows. Unlike features, they weigh each surface by its area.
/// They come row by row, from left to right. There are none if too few are found to trust them.
PointMatches match_coarsely(const StereoPair& pair, int pixel_count = kCoarsePixels);

/// Picks coarse matches at corners all over the picture, and refines them in both directions at full size. It
/// is much quicker than match_features, but sees only a few rows far. There are none if too few can be
/// trusted.
PointMatches match_corners(const StereoPair& pair, const PointMatches& coarse);

/// How far off a coarse match may well be, in the pixels of a pair of this size.
inline double disparity_noise(cv::Size size) {
  return std::max(1.0, size.width / 800.0);
}

/// The value of `measure` that this share of the matches stays below. There must be a match.
template <class Measure>
double match_quantile(const PointMatches& matches, double share, Measure measure) {
  std::vector<double> values;
  values.reserve(matches.size());
  for (const PointMatch& match : matches) values.push_back(std::invoke(measure, match));
  return quantile(std::move(values), share);
}

}  // namespace vergence
