#include "app/check/input_check.h"

#include <opencv2/core.hpp>

#include "app/check/findings.h"
#include "app/check/range_estimate.h"

namespace vergence {
namespace {

constexpr int kLevelCheckPixels = 100'000;

/// A fault that makes the offset and the range meaningless until it is mended.
std::optional<Finding> find_root_cause(const StereoPair& pair, const PointMatches& features,
                                       const PointMatches& scene, bool trust_order) {
  if (auto finding = find_identical(pair, features)) return finding;
  if (!features.empty()) {
    if (auto finding = find_not_rectified(features, pair.size())) return finding;
  }
  return trust_order || scene.empty() ? std::nullopt : find_swapped(scene);
}

}  // namespace

InputReport check_pair(const StereoPair& pair, std::optional<DisparityRange> range, bool trust_order) {
  const PointMatches features = match_features(pair);
  const PointMatches coarse = match_coarsely(pair);
  const PointMatches& scene = coarse.empty() ? features : coarse;

  InputReport report{{}, {}, range_around(scene, pair.size())};
  if (!features.empty()) report.vertical_offset_px = match_quantile(features, 0.5, &PointMatch::row_offset);
  const auto note = [&](const std::optional<Finding>& finding) {
    if (finding) report.findings.push_back(*finding);
  };
  note(find_root_cause(pair, features, scene, trust_order));
  if (report.findings.empty()) {
    if (report.vertical_offset_px) note(find_vertical_offset(*report.vertical_offset_px, pair.size()));
    if (range && !scene.empty()) note(find_range_too_small(scene, *range, report.estimate.range));
  }
  const GreyView left = reduced_grey(pair.left, kLevelCheckPixels);
  const GreyView right = reduced_grey(pair.right, kLevelCheckPixels);
  if (report.findings.empty() && scene.empty()) {
    note(find_nothing_in_common(left, right));
    if (!report.findings.empty()) return report;
  }
  const std::optional<Finding> exposure = find_unequal_exposure(left, right, scene);
  note(exposure);
  // A view that is plain only because it is dark needs no second finding.
  const GreyView& brighter =
      cv::mean(left.levels, left.valid)[0] > cv::mean(right.levels, right.valid)[0] ? left : right;
  note(exposure ? find_low_texture(brighter, brighter) : find_low_texture(left, right));
  return report;
}

std::optional<double> row_misalignment(const StereoPair& pair) {
  const PointMatches features = match_features(pair);
  if (features.empty()) return {};
  return match_quantile(features, 0.5, [](const PointMatch& match) { return std::abs(match.row_offset()); });
}

}  // namespace vergence
