#include "app/rig/check.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "app/core/numbers.h"
#include "app/rig/picture_quality.h"
#include "app/rig/thresholds.h"

namespace vergence {
namespace {

const Remedy kSkipCheck{"no-check", {}, "to match them as they are"};

/// The width of the middle 60 % of the row offsets, or of less where a handful of matches may scatter by
/// chance.
double row_spread(const Correspondences& matches, double uncertainty = 0) {
  return match_quantile(matches, 0.8 - uncertainty, &Correspondence::row_offset) -
         match_quantile(matches, 0.2 + uncertainty, &Correspondence::row_offset);
}

/// The coarse match sees a pattern's whole outline, so where the two disagree, the feature is a period off.
Correspondences without_contradicted(Correspondences features, const Correspondences& coarse, cv::Size size) {
  const double reach = 2 * std::max(1.0, std::sqrt(1.0 * size.area() / kCoarsePixels));
  std::erase_if(features, [&](const Correspondence& feature) {
    bool is_contradicted = false;
    for (const Correspondence& match : coarse) {
      if (std::abs(match.left.y - feature.left.y) > reach || std::abs(match.left.x - feature.left.x) > reach)
        continue;
      if (std::abs(match.disparity() - feature.disparity()) < 2 * reach) return false;
      is_contradicted = true;
    }
    return is_contradicted;
  });
  return features.size() < kMinFeatureMatches ? Correspondences() : features;
}

/// Corner matching has a small vertical search range, so only a result well within the limits confirms a
/// pair.
bool corners_confirm(const StereoPair& pair, const Correspondences& corners) {
  if (corners.empty() || find_identical(pair, corners)) return false;
  const RigThresholds limits(pair.size());
  return std::abs(match_quantile(corners, 0.5, &Correspondence::row_offset)) < 0.7 * limits.min_row_offset &&
         row_spread(corners) < 0.7 * limits.max_row_spread;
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

PairEvidence gather_evidence(const StereoPair& pair, const std::function<Correspondences()>& features) {
  PairEvidence evidence{.points = {}, .scene = match_coarsely(pair)};
  evidence.points = match_corners(pair, evidence.scene);
  if (!corners_confirm(pair, evidence.points)) {
    if (Correspondences found = without_contradicted(features(), evidence.scene, pair.size()); !found.empty())
      evidence.points = std::move(found);
  }
  if (evidence.scene.empty()) evidence.scene = evidence.points;
  return evidence;
}

bool is_blank(const StereoPair& pair) {
  return cv::countNonZero(row_texture(reduced_grey(pair.left, kCheckPixels).levels) > 0.3) == 0;
}

std::optional<Finding> find_identical(const StereoPair& pair, const Correspondences& points) {
  const auto finding = [](const std::string& how) {
    return Finding{"identical",
                   fmt::format("The two views {}, so they hold no depth.", how),
                   Severity::Error,
                   {kSkipCheck}};
  };
  if (pair.left.channels == pair.right.channels &&
      cv::norm(pair.left.planes, pair.right.planes, cv::NORM_INF) == 0)
    return finding("are the same picture, pixel for pixel");
  if (points.empty()) return {};
  // A copy that was saved again differs in its pixels, but nothing in it has moved.
  const auto movement = [](const Correspondence& match) { return cv::norm(match.left - match.right); };
  const double typical = match_quantile(points, 0.5, movement);
  if (typical > 0.25 || match_quantile(points, 0.9, movement) > 0.75) return {};
  return finding(
      fmt::format("seem to be the same picture: features move by only {:.2f} px between them", typical));
}

std::optional<Finding> find_not_rectified(const Correspondences& points, cv::Size size,
                                          bool has_calibration) {
  if (points.empty() || row_spread(points, rank_uncertainty(points)) < RigThresholds(size).max_row_spread)
    return {};
  const auto offset = [&](double share) {
    return fixed_text(match_quantile(points, share, &Correspondence::row_offset), 1);
  };
  return Finding{
      "not_rectified",
      fmt::format("The pair is not rectified: its rows are off by {} to {} px, depending on the place in the "
                  "picture.{}",
                  offset(0.05), offset(0.95),
                  has_calibration
                      ? " That is so even with the calibration, which may be stale or another rig's."
                      : ""),
      Severity::Error,
      {{"rectify", {"features"}, "to do without metres"},
       {"calib", {}, "with a calibration of these raw cameras"},
       {"rectify", {"off"}, "to match the pair as it is"}}};
}

std::optional<Finding> find_nothing_in_common(const StereoPair& pair) {
  if (is_plain(reduced_grey(pair.left, kCheckPixels)) || is_plain(reduced_grey(pair.right, kCheckPixels)) ||
      !rows_have_nothing_in_common(pair))
    return {};
  return Finding{"not_rectified",
                 "Almost nothing in one view is found in the other, so they may not be a stereo pair.",
                 Severity::Error,
                 {kSkipCheck}};
}

std::optional<Finding> find_vertical_rig(const StereoPair& pair) {
  const StereoPair columns = transposed(pair);
  const PairEvidence evidence = gather_evidence(columns, [&] { return match_features(columns); });
  if (evidence.scene.empty() || find_not_rectified(evidence.points, columns.size(), false)) return {};
  return Finding{"vertical",
                 "The columns line up and the rows do not, so one camera is above the other.",
                 Severity::Error,
                 {{"vertical", {}, "with the upper camera first"}}};
}

}  // namespace vergence
