#include <opencv2/core.hpp>

#include "app/check/findings.h"
#include "app/text/numbers.h"

namespace vergence {
namespace {

/// How far rows may be off unremarked. A large picture is seldom sharp, or calibrated, to the pixel.
double row_tolerance(cv::Size size) {
  return std::max(0.75, std::sqrt(size.area()) / 1600);
}

/// The rank correlation of row and disparity: 1 if lower always means nearer, and −1 if farther.
double nearness_downwards(const PointMatches& scene) {
  constexpr int kSamples = 20'000;
  cv::RNG random(1);
  const auto pick = [&]() -> const PointMatch& { return scene[random(scene.size())]; };
  int votes = 0;
  for (int i = 0; i < kSamples; ++i) {
    const PointMatch& a = pick();
    const PointMatch& b = pick();
    const double nearer = a.disparity() - b.disparity();
    if (std::abs(nearer) > 0.5 && a.left.y != b.left.y)
      votes += (nearer > 0) == (a.left.y > b.left.y) ? 1 : -1;
  }
  return 1.0 * votes / kSamples;
}

std::string span_text(double from, double to) {
  return std::to_string(std::lround(from)) + " to " + std::to_string(std::lround(to));
}

}  // namespace

std::optional<Finding> find_identical(const StereoPair& pair, const PointMatches& features) {
  if (pair.left.channels == pair.right.channels &&
      cv::norm(pair.left.planes, pair.right.planes, cv::NORM_INF) == 0) {
    return Finding{"identical",
                   "The two views are the same picture, pixel for pixel, so they hold no depth."};
  }
  if (features.empty()) return {};
  // A copy that was saved again differs in its pixels, but nothing in it has moved.
  const auto movement = [](const PointMatch& match) { return cv::norm(match.left - match.right); };
  const double typical = match_quantile(features, 0.5, movement);
  if (typical > 0.25 || match_quantile(features, 0.9, movement) > 0.75) return {};
  return Finding{"identical", "The two views seem to be the same picture: features move by only " +
                                  fixed_text(typical, 2) + " px between them, so they hold no depth."};
}

std::optional<Finding> find_not_rectified(const PointMatches& features, cv::Size size) {
  const auto offset = [&](double share) { return match_quantile(features, share, &PointMatch::row_offset); };
  if (offset(0.8) - offset(0.2) < 2.4 * row_tolerance(size)) return {};
  return Finding{"not_rectified",
                 "The pair is not rectified: its rows are off by " + fixed_text(offset(0.05), 1) + " to " +
                     fixed_text(offset(0.95), 1) + " px, depending on the place in the picture.",
                 Finding::Fix::Rectify};
}

std::optional<Finding> find_vertical_offset(double offset, cv::Size size) {
  if (std::abs(offset) < std::min(1.5, row_tolerance(size))) return {};
  return Finding{"vertical_offset",
                 "The right view lies " + fixed_text(std::abs(offset), 1) + " px " +
                     (offset > 0 ? "higher" : "lower") + " than the left, so their rows do not line up.",
                 Finding::Fix::Shift};
}

std::optional<Finding> find_swapped(const PointMatches& scene) {
  const auto disparity = [&](double share) { return match_quantile(scene, share, &PointMatch::disparity); };
  const double low = disparity(0.02);
  const double high = disparity(0.98);
  if (low > -1 || disparity(0.9) > 0.5) return {};
  // Converging cameras give negative disparities too, but leave the bottom of the picture the nearer part.
  if (nearness_downwards(scene) > 0.15) return {};
  return Finding{"swapped",
                 "The left and right views seem to be swapped: the disparities are negative, from " +
                     span_text(low, high) + " px.",
                 Finding::Fix::Swap};
}

std::optional<Finding> find_range_too_small(const PointMatches& scene, DisparityRange used,
                                            DisparityRange needed) {
  if (used.min <= needed.min && used.max() >= needed.max()) return {};
  const auto is_outside = [&](const PointMatch& match) {
    return match.disparity() < used.min - 1.5 || match.disparity() > used.max() + 1.5;
  };
  const auto outside = static_cast<double>(std::ranges::count_if(scene, is_outside));
  const double percent = 100 * outside / static_cast<double>(scene.size());
  if (outside < 5 || percent < 1.5) return {};
  return Finding{"range_too_small",
                 "The disparity range " + span_text(used.min, used.max()) + " misses " +
                     fixed_text(percent, 0) + " % of the scene, which needs " +
                     span_text(needed.min, needed.max()) + ".",
                 Finding::Fix::Widen};
}

}  // namespace vergence
