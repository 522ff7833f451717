#include "app/rig/range.h"

#include "gpu/runtime/limits.h"

#include <fmt/format.h>

namespace vergence {
namespace {

/// A quarter of the width holds most scenes.
RangeEstimate guessed_range(cv::Size size) {
  const int count = std::min(size.width, std::clamp(size.width / 64 * 16, 64, 256));
  return {
      {0, count},
      {{"range_guessed",
        fmt::format("The views have too few matches to measure the disparity range, so 0 to {} is a guess.",
                    count - 1)}}};
}

}  // namespace

RangeEstimate range_around(const Correspondences& matches, cv::Size size) {
  if (matches.empty()) return guessed_range(size);
  const auto disparity = [&](double share) {
    return match_quantile(matches, share, &Correspondence::disparity);
  };
  const double stray_share = std::max(0.003, 2.0 / static_cast<double>(matches.size()));
  const double far = disparity(stray_share);
  const double near = disparity(1 - stray_share);

  // The nearest things are the likeliest to be missed: they are thin, or at an edge that one view cuts off.
  const double margin = 3 + size.width / 1000.0;
  int min = cvFloor(far - 0.08 * (near - far) - margin);
  const int max = cvCeil(near + 0.2 * (near - far) + margin);
  // Parallel cameras see nothing below 0, and some file formats cannot hold it. A sky scatters around 0.
  const double noise = disparity_noise(size);
  if (disparity(0.01) > -2 * noise && disparity(0.06) > -0.3 * noise) min = std::max(min, 0);

  if (max - min < kMaxDisparityCount) return {{min, max - min + 1}, {}, true};
  const int centred = cvRound(disparity(0.5)) - kMaxDisparityCount / 2;
  return {{std::clamp(centred, min, max + 1 - kMaxDisparityCount), kMaxDisparityCount}, {}, true};
}

bool seems_to_exceed(const StereoPair& pair, DisparityRange range) {
  const Correspondences matches = match_coarsely(pair, kCoarsePixels / 4);
  if (matches.empty()) return true;  // A finer look may still find something.
  const auto disparity = [&](double share) {
    return match_quantile(matches, share, &Correspondence::disparity);
  };
  return disparity(0.998) > range.max() - 2 ||
         disparity(0.002) < range.min - 4 * disparity_noise(pair.size());
}

Correspondences match_scene(const StereoPair& pair) {
  const Correspondences coarse = match_coarsely(pair);
  return coarse.empty() ? match_features(pair) : coarse;
}

std::optional<Finding> find_range_too_small(const Correspondences& scene, cv::Size size,
                                            DisparityRange used) {
  const DisparityRange needed = range_around(scene, size).range;
  if (used.min <= needed.min && used.max() >= needed.max()) return {};
  const double slack = 1.5 * disparity_noise(size);
  const auto outside = static_cast<double>(std::ranges::count_if(scene, [&](const Correspondence& match) {
    return match.disparity() < used.min - slack || match.disparity() > used.max() + slack;
  }));
  if (outside < std::max(5.0, 0.015 * static_cast<double>(scene.size()))) return {};
  return Finding{
      "range_too_small",
      fmt::format("The disparity range {} to {} misses {:.0f} % of the scene, which needs {} to {}.",
                  used.min, used.max(), 100 * outside / static_cast<double>(scene.size()), needed.min,
                  needed.max()),
      Severity::Warning,
      {{"disparities", {fmt::format("{}:{}", needed.min, needed.max())}}}};
}

}  // namespace vergence
