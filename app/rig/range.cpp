#include "app/rig/range.h"

#include "gpu/runtime/limits.h"

#include <fmt/format.h>

namespace vergence {
namespace {

/// Fewer of the coarse matches than this may be stray ones.
constexpr double kNotableShare = 0.015;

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

  RangeEstimate estimate{{min, max - min + 1}, {}, true};
  if (estimate.range.count > kMaxDisparityCount) {
    const int centred = cvRound(disparity(0.5)) - kMaxDisparityCount / 2;
    estimate.range = {std::clamp(centred, min, max + 1 - kMaxDisparityCount), kMaxDisparityCount};
  }
  for (size_t i = 0; i < matches.size(); i += 1 + matches.size() / 2000)
    estimate.disparities.push_back(matches[i].disparity());
  return estimate;
}

RangeEstimate estimate_range(const StereoPair& pair, const Correspondences& scene) {
  RangeEstimate estimate = range_around(scene, pair.size());
  if (!estimate.is_measured || match_quantile(scene, 0.5, &Correspondence::epipolar_error) > 1)
    return estimate;
  DisparityRange& range = estimate.range;
  const double bulk = match_quantile(scene, 1 - kNotableShare, &Correspondence::disparity);
  estimate.small_object = nearest_object_beyond(pair, range.min, bulk + 0.05 * (bulk - range.min) + 3);
  if (estimate.small_object && *estimate.small_object > range.max() - 2)
    range.count = std::min(cvCeil(1.1 * (*estimate.small_object - range.min)) + 4, kMaxDisparityCount);
  return estimate;
}

std::optional<RangeEstimate> estimate_range_if_exceeded(const StereoPair& pair, DisparityRange range) {
  const Correspondences matches = match_coarsely(pair, kCoarsePixels / 4);
  // A finer look may still find something.
  if (matches.empty()) return estimate_range(pair, match_coarsely(pair));

  const auto disparity = [&](double share) {
    return match_quantile(matches, share, &Correspondence::disparity);
  };
  const bool seems_to_exceed = disparity(0.998) > range.max() - 2 ||
                               disparity(0.002) < range.min - 4 * disparity_noise(pair.size()) ||
                               nearest_object_beyond(pair, range.min, range.max());
  return seems_to_exceed ? std::optional(estimate_range(pair)) : std::nullopt;
}

Correspondences match_scene(const StereoPair& pair) {
  const Correspondences coarse = match_coarsely(pair);
  return coarse.empty() ? match_features(pair) : coarse;
}

std::optional<Finding> find_range_too_small(const RangeEstimate& needed, cv::Size size, DisparityRange used) {
  if (used.min <= needed.range.min && used.max() >= needed.range.max()) return {};
  const double slack = 1.5 * disparity_noise(size);
  const auto is_outside = [&](double disparity) {
    return disparity < used.min - slack || disparity > used.max() + slack;
  };
  const auto outside = static_cast<double>(std::ranges::count_if(needed.disparities, is_outside));
  const auto all = static_cast<double>(needed.disparities.size());
  const bool misses_much = outside >= std::max(5.0, kNotableShare * all);
  if (!misses_much && !(needed.small_object && is_outside(*needed.small_object))) return {};
  return Finding{
      "range_too_small",
      fmt::format("The disparity range {} to {} misses {} the scene, which needs {} to {}.", used.min,
                  used.max(),
                  misses_much ? fmt::format("{:.0f} % of", 100 * outside / all) : "a near object in",
                  needed.range.min, needed.range.max()),
      Severity::Warning,
      {{"disparities", {fmt::format("{}:{}", needed.range.min, needed.range.max())}}}};
}

}  // namespace vergence
