#include <fmt/format.h>
#include <opencv2/core.hpp>

#include "app/check/findings.h"
#include "app/core/numbers.h"

namespace vergence {

double allowed_row_offset(cv::Size size) {
  return std::max(0.75, std::sqrt(size.area()) / 1600);
}

double row_spread(const PointMatches& matches) {
  return match_quantile(matches, 0.8, &PointMatch::row_offset) -
         match_quantile(matches, 0.2, &PointMatch::row_offset);
}

std::optional<PairFault> find_identical(const StereoPair& pair, const PointMatches& features) {
  if (pair.left.channels == pair.right.channels &&
      cv::norm(pair.left.planes, pair.right.planes, cv::NORM_INF) == 0) {
    return PairFault{"identical",
                     "The two views are the same picture, pixel for pixel, so they hold no depth."};
  }
  if (features.empty()) return {};
  // A copy that was saved again differs in its pixels, but nothing in it has moved.
  const auto movement = [](const PointMatch& match) { return cv::norm(match.left - match.right); };
  const double typical = match_quantile(features, 0.5, movement);
  if (typical > 0.25 || match_quantile(features, 0.9, movement) > 0.75) return {};
  return PairFault{"identical",
                   fmt::format("The two views seem to be the same picture: features move by only "
                               "{} px between them, so they hold no depth.",
                               fixed_text(typical, 2))};
}

std::optional<PairFault> find_not_rectified(const PointMatches& features, cv::Size size) {
  const auto offset = [&](double share) { return match_quantile(features, share, &PointMatch::row_offset); };
  if (row_spread(features) < kAllowedSpread * allowed_row_offset(size)) return {};
  return PairFault{"not_rectified",
                   fmt::format("The pair is not rectified: its rows are off by {} to {} px, depending on the "
                               "place in the picture.",
                               fixed_text(offset(0.05), 1), fixed_text(offset(0.95), 1)),
                   PairFault::Fix::Rectify};
}

std::optional<PairFault> find_vertical_offset(double offset, cv::Size size) {
  if (std::abs(offset) < std::min(1.5, allowed_row_offset(size))) return {};
  return PairFault{"vertical_offset",
                   fmt::format("The right view lies {} px {} than the left, so their rows do not line up.",
                               fixed_text(std::abs(offset), 1), offset > 0 ? "higher" : "lower"),
                   PairFault::Fix::Shift};
}

std::optional<PairFault> find_range_too_small(const PointMatches& scene, cv::Size size, DisparityRange used,
                                              DisparityRange needed) {
  if (used.min <= needed.min && used.max() >= needed.max()) return {};
  const double slack = 1.5 * disparity_noise(size);
  const auto is_outside = [&](const PointMatch& match) {
    return match.disparity() < used.min - slack || match.disparity() > used.max() + slack;
  };
  const auto outside = static_cast<double>(std::ranges::count_if(scene, is_outside));
  const double percent = 100 * outside / static_cast<double>(scene.size());
  if (outside < 5 || percent < 1.5) return {};
  return PairFault{"range_too_small",
                   fmt::format("The disparity range {} misses {} % of the scene, which needs {}.",
                               span_text(used.min, used.max()), fixed_text(percent, 0),
                               span_text(needed.min, needed.max())),
                   PairFault::Fix::Widen};
}

}  // namespace vergence
