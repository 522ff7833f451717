#include "app/check/screening.h"

#include <opencv2/imgproc.hpp>

#include "app/check/findings.h"
#include "app/check/range_estimate.h"

namespace vergence {
namespace {

constexpr int kScreeningPixels = 100'000;

/// Corners see only a few rows far, so they must stay well within the limits to vouch for a pair.
bool corners_look_sound(const StereoPair& pair, const PointMatches& corners) {
  if (corners.empty() || find_identical(pair, corners)) return false;
  const double allowed = 0.7 * allowed_row_offset(pair.size());
  return std::abs(match_quantile(corners, 0.5, &PointMatch::row_offset)) < std::min(1.0, allowed) &&
         row_spread(corners) < kAllowedSpread * allowed;
}

/// A handful of features, as a nearly plain picture gives, can scatter over a few rows by chance.
std::optional<PairFault> find_clearly_not_rectified(const PointMatches& features, cv::Size size) {
  constexpr size_t kPlentyOfFeatures = 30;
  if (features.size() < kPlentyOfFeatures &&
      row_spread(features) < 3 * kAllowedSpread * allowed_row_offset(size))
    return {};
  return find_not_rectified(features, size);
}

/// Searches the whole row for each of some strongly textured patches. A repeating pattern, or a disparity
/// near the image's width, defeats the other ways of matching, but its patches are found here.
bool rows_have_nothing_in_common(const StereoPair& pair) {
  constexpr int kSide = 25;
  constexpr int kStepsAcross = 12;
  constexpr int kStepsDown = 8;
  constexpr int kPixels = 1'000'000;
  std::array views = {reduced_grey(pair.left, kPixels).levels, reduced_grey(pair.right, kPixels).levels};
  if (std::min(views[0].cols, views[0].rows) < 3 * kSide) return false;
  // The wide blur takes out the shading, in which any two pictures are alike, and the narrow one the noise.
  for (cv::Mat1f& view : views) view = window_mean(view, 3) - window_mean(view, kSide);
  int textured = 0;
  int found = 0;
  for (int step = 0; step < kStepsAcross * kStepsDown; ++step) {
    const int x = (step % kStepsAcross) * (views[0].cols - kSide) / (kStepsAcross - 1);
    const int y = (step / kStepsAcross) * (views[0].rows - kSide) / (kStepsDown - 1);
    const cv::Mat1f patch = views[0]({x, y, kSide, kSide});
    if (cv::norm(patch) < 6 * kSide) continue;
    cv::Mat1f scores;
    cv::matchTemplate(views[1].rowRange(y, y + kSide), patch, scores, cv::TM_CCOEFF_NORMED);
    ++textured;
    found += cv::countNonZero(scores > 0.85) > 0 ? 1 : 0;
  }
  return textured >= kStepsAcross * kStepsDown / 4 && found < 0.08 * textured;
}

}  // namespace

Screening screen_pair(const StereoPair& pair, Settled settled) {
  const GreyView left = reduced_grey(pair.left, kScreeningPixels);
  // Two views that do not change along their rows are the same whatever the disparity.
  if (cv::countNonZero(row_texture(left.levels) > 0.3) == 0) return {};
  if (auto finding = find_identical(pair, {})) return {true, finding};

  const GreyView right = reduced_grey(pair.right, kScreeningPixels);
  const PointMatches coarse = match_coarsely(pair);
  PointMatches points = match_corners(pair, coarse);
  if (!corners_look_sound(pair, points)) {
    if (PointMatches features = match_features(pair); !features.empty()) points = std::move(features);
  }
  const PointMatches& scene = coarse.empty() ? points : coarse;
  if (scene.empty()) {
    if (settled.rectification || !rows_have_nothing_in_common(pair)) return {};
    return {false, find_nothing_in_common(left, right)};
  }

  Screening screening{.has_evidence = true, .range = range_around(scene, pair.size())};
  if (!points.empty()) {
    screening.fault = find_identical(pair, points);
    const std::optional<PairFault> not_rectified = find_clearly_not_rectified(points, pair.size());
    if (!screening.fault && !settled.rectification) screening.fault = not_rectified;
    // Without lined-up rows, neither the order nor a single offset can be judged.
    if (screening.fault || not_rectified) return screening;
    const double offset = match_quantile(points, 0.5, &PointMatch::row_offset);
    // Rounding spares a whole number of rows the blur of resampling.
    if (find_vertical_offset(offset, pair.size())) screening.row_offset = std::round(4 * offset) / 4;
  }
  if (!settled.order) screening.fault = find_swapped(left, right, scene, pair.size());
  return screening;
}

std::optional<PairFault> find_vertical_rig(const StereoPair& pair) {
  const Screening turned = screen_pair(transposed(pair), {.order = true});
  if (!turned.has_evidence || turned.fault) return std::nullopt;
  return PairFault{"vertical", "The columns line up and the rows do not, so one camera is above the other.",
                   PairFault::Fix::Vertical};
}

}  // namespace vergence
