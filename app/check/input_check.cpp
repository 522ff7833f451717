#include "app/check/input_check.h"

#include <opencv2/core.hpp>

#include "app/check/findings.h"
#include "app/check/range_estimate.h"
#include "app/check/screening.h"

namespace vergence {
namespace {

constexpr int kLevelCheckPixels = 100'000;

struct PairEvidence {
  PointMatches features;
  PointMatches scene;  ///< The coarse matches, or else the features.
  GreyView left;
  GreyView right;
};

PairEvidence gather_evidence(const StereoPair& pair) {
  PairEvidence found{match_features(pair), match_coarsely(pair), reduced_grey(pair.left, kLevelCheckPixels),
                     reduced_grey(pair.right, kLevelCheckPixels)};
  if (found.scene.empty()) found.scene = found.features;
  return found;
}

/// A fault that makes the offset and the range meaningless until it is mended.
std::optional<PairFault> find_root_cause(const StereoPair& pair, const PairEvidence& found,
                                         bool trust_order) {
  if (auto finding = find_identical(pair, found.features)) return finding;
  std::optional<PairFault> misaligned;
  if (found.scene.empty()) misaligned = find_nothing_in_common(found.left, found.right);
  if (!found.features.empty()) misaligned = find_not_rectified(found.features, pair.size());
  if (misaligned) return find_vertical_rig(pair).value_or(*misaligned);
  if (found.scene.empty()) return std::nullopt;
  return trust_order ? std::nullopt : find_swapped(found.left, found.right, found.scene, pair.size());
}

const GreyView& brighter_view(const GreyView& a, const GreyView& b) {
  return cv::mean(a.levels, a.valid)[0] > cv::mean(b.levels, b.valid)[0] ? a : b;
}

}  // namespace

InputReport check_pair(const StereoPair& pair, std::optional<DisparityRange> range, bool trust_order) {
  const PairEvidence found = gather_evidence(pair);
  InputReport report{{}, {}, range_around(found.scene, pair.size())};
  if (!found.features.empty()) {
    report.vertical_offset_px = match_quantile(found.features, 0.5, &PointMatch::row_offset);
  }
  const auto note = [&](const std::optional<PairFault>& finding) {
    if (finding) report.findings.push_back(*finding);
    return finding.has_value();
  };

  if (note(find_root_cause(pair, found, trust_order))) {
    if (report.findings[0].id == "not_rectified" && found.scene.empty())
      return report;  // The pictures are unrelated, so there is no more to say.
  } else if (!found.scene.empty()) {
    if (report.vertical_offset_px) note(find_vertical_offset(*report.vertical_offset_px, pair.size()));
    if (range) note(find_range_too_small(found.scene, pair.size(), *range, report.estimate.range));
  }
  if (note(find_unequal_exposure(found.left, found.right, found.scene))) {
    // A view that is plain only because it is dark needs no second finding.
    const GreyView& brighter = brighter_view(found.left, found.right);
    note(find_low_texture(brighter, brighter));
  } else {
    note(find_low_texture(found.left, found.right));
  }
  return report;
}

std::optional<double> row_misalignment(const StereoPair& pair) {
  const PointMatches features = match_features(pair);
  if (features.empty()) return {};
  return match_quantile(features, 0.5, [](const PointMatch& match) { return std::abs(match.row_offset()); });
}

}  // namespace vergence
