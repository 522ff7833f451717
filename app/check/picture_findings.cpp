#include <fmt/format.h>
#include <opencv2/core.hpp>

#include "app/check/findings.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

constexpr double kMaxExposureRatio = 1.2;
// Between dark views a ratio says little, so the grey levels must differ by this too.
constexpr double kMinExposureGap = 6;
// Where the grey level changes less than this from pixel to pixel, a view is plain.
constexpr double kPlainSlope = 0.5;
constexpr double kMaxPlainShare = 0.8;

/// Measures the brightness where both views show the same things, if that is known.
double view_brightness(const GreyView& view, const PointMatches& scene, cv::Point2d PointMatch::*side) {
  if (scene.empty()) return cv::mean(view.levels, view.valid)[0];
  double sum = 0;
  for (const PointMatch& match : scene) {
    const cv::Point2d point = match.*side;
    sum += view.levels(std::clamp(cvFloor(point.y / view.scale.y), 0, view.levels.rows - 1),
                       std::clamp(cvFloor(point.x / view.scale.x), 0, view.levels.cols - 1));
  }
  return sum / static_cast<double>(scene.size());
}

double plain_share(const GreyView& view) {
  const int textured = cv::countNonZero((row_texture(view.levels) > kPlainSlope) & view.valid);
  return 1 - 1.0 * textured / std::max(1, cv::countNonZero(view.valid));
}

}  // namespace

std::optional<PairFault> find_unequal_exposure(const GreyView& left, const GreyView& right,
                                               const PointMatches& scene) {
  const double left_level = view_brightness(left, scene, &PointMatch::left);
  const double right_level = view_brightness(right, scene, &PointMatch::right);
  const auto [dark, bright] = std::minmax(left_level, right_level);
  if (bright < kMaxExposureRatio * dark || bright - dark < kMinExposureGap) return {};
  return PairFault{"exposure", fmt::format("The views are exposed differently: the {} one is {} % darker.",
                                           left_level < right_level ? "left" : "right",
                                           fixed_text(100 * (1 - dark / bright), 0))};
}

std::optional<PairFault> find_nothing_in_common(const GreyView& left, const GreyView& right) {
  const bool is_tiny = std::min(left.levels.cols, left.levels.rows) < 64;
  if (is_tiny || std::max(plain_share(left), plain_share(right)) >= kMaxPlainShare) return {};
  return PairFault{"not_rectified",
                   "Almost nothing in one view is found in the other, so they may not be a stereo pair."};
}

std::optional<PairFault> find_low_texture(const GreyView& left, const GreyView& right) {
  const double left_share = plain_share(left);
  const double right_share = plain_share(right);
  const auto [least, plain] = std::minmax(left_share, right_share);
  if (plain < kMaxPlainShare) return {};
  const std::string side = left_share > right_share ? "left view" : "right view";
  return PairFault{
      "low_texture",
      fmt::format("There is too little texture: {} % of the {} is plain, and disparities there are guesses.",
                  fixed_text(100 * plain, 0), least < kMaxPlainShare ? side : "picture")};
}

}  // namespace vergence
