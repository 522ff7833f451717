// Points that both views show.
#pragma once

#include <algorithm>
#include <functional>

#include "app/core/quantile.h"
#include "app/core/stereo_pair.h"

namespace vergence {

/// One point of the scene, where each of the full views shows it.
struct Correspondence {
  cv::Point2d left;
  cv::Point2d right;

  double disparity() const { return left.x - right.x; }
  double row_offset() const { return left.y - right.y; }
  /// The distance from the epipolar line, if the views are rectified.
  double epipolar_error() const { return std::abs(row_offset()); }
  Correspondence transposed() const { return {{left.y, left.x}, {right.y, right.x}}; }
};

using Correspondences = std::vector<Correspondence>;

inline constexpr size_t kMinFeatureMatches = 12;

/// SIFT matches in any direction, to a fraction of a pixel. A repeating pattern, such as a chessboard, gives
/// none. There are none at all if too few are found to trust them.
Correspondences match_features(const StereoPair& pair);

/// A coarse match shrinks the views to this many pixels, unless it is told otherwise.
inline constexpr int kCoarsePixels = 40'000;

/// The sure pixels of a coarse match along the rows. Unlike features, they weigh each surface by its area.
/// They come row by row, from left to right. There are none if too few are found to trust them.
Correspondences match_coarsely(const StereoPair& pair, int pixel_count = kCoarsePixels);

/// The disparity of the nearest thing that is clearly in front of these disparities, be it only a pole.
std::optional<double> nearest_object_beyond(const StereoPair& pair, double lowest, double highest);

/// Picks coarse matches at corners all over the picture, and refines them in both directions at full size. It
/// is much quicker than match_features, but has a small vertical search range. There are none if too few can
/// be trusted.
Correspondences match_corners(const StereoPair& pair, const Correspondences& coarse);

/// Homographies, left and right, that line up the rows with little distortion. Throws Error if there are
/// none.
std::array<cv::Matx33d, 2> rectify_from_features(const Correspondences& matches, cv::Size size);

/// How far off a coarse match may well be, in the pixels of a pair of this size.
inline double disparity_noise(cv::Size size) {
  return std::max(1.0, size.width / 800.0);
}

/// A quantile of this many matches may well be off by this share of them.
inline double rank_uncertainty(const Correspondences& matches) {
  return std::min(0.25, 0.8 / std::sqrt(matches.size()));
}

/// The value of `measure` that this share of the matches stays below. There must be a match.
template <class Measure>
double match_quantile(const Correspondences& matches, double share, Measure measure) {
  std::vector<double> values;
  values.reserve(matches.size());
  for (const Correspondence& match : matches) values.push_back(std::invoke(measure, match));
  return quantile(std::move(values), share);
}

}  // namespace vergence
