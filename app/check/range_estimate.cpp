#include "app/check/range_estimate.h"

#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// A quarter of the width holds most scenes.
RangeEstimate guessed_range(cv::Size size) {
  const int count = std::min(size.width, std::clamp(size.width / 64 * 16, 64, 256));
  return {{0, count},
          "The views have too few matches to measure the disparity range, so 0 to " +
              std::to_string(count - 1) + " is a guess."};
}

/// A repeating pattern can match a whole period off, over a patch of some size. A few matches that lie
/// far from all others, and across 0 from them, are taken for that.
PointMatches without_far_echoes(PointMatches matches) {
  const double low = match_quantile(matches, 0.04, &PointMatch::disparity);
  const double high = match_quantile(matches, 0.96, &PointMatch::disparity);
  const double gap = 0.5 * (high - low) + 8;
  std::erase_if(matches, [&](const PointMatch& match) {
    return low + high > 0 ? match.disparity() < std::min(0.0, low - gap)
                          : match.disparity() > std::max(0.0, high + gap);
  });
  return matches;
}

}  // namespace

RangeEstimate range_around(const PointMatches& scene, cv::Size size) {
  if (scene.empty()) return guessed_range(size);
  const PointMatches matches = without_far_echoes(scene);
  const double stray_share = std::max(0.003, 2.0 / static_cast<double>(matches.size()));
  const double far = match_quantile(matches, stray_share, &PointMatch::disparity);
  const double near = match_quantile(matches, 1 - stray_share, &PointMatch::disparity);

  // The nearest things are the likeliest to be missed: they are thin, or at an edge that one view cuts off.
  const double precision = 3 + size.width / 1000.0;
  int min = cvFloor(far - 0.08 * (near - far) - precision);
  const int max = cvCeil(near + 0.2 * (near - far) + precision);
  // Parallel cameras see nothing below 0, and some file formats cannot hold it.
  if (match_quantile(matches, 0.01, &PointMatch::disparity) > -0.6 * precision) min = std::max(min, 0);

  if (max - min < kMaxDisparityCount) return {{min, max - min + 1}};
  const int centred = cvRound(match_quantile(matches, 0.5, &PointMatch::disparity)) - kMaxDisparityCount / 2;
  return {{std::clamp(centred, min, max + 1 - kMaxDisparityCount), kMaxDisparityCount}};
}

RangeEstimate estimate_range(const StereoPair& pair) {
  const PointMatches coarse = match_coarsely(pair);
  // Features are slower, but do not need the rows to line up.
  return range_around(coarse.empty() ? match_features(pair) : coarse, pair.size());
}

}  // namespace vergence
