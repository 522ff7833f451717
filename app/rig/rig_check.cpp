#include "app/rig/rig_check.h"

#include <fmt/format.h>

#include "app/camera/depth_file.h"
#include "app/rig/check.h"

namespace vergence {
namespace {

PairEvidence evidence_of_corrected_views(RigDraft& draft) {
  return gather_evidence(draft.pair, [&draft] {
    Correspondences matches = rectified(draft.features(), draft.chosen);
    for (Correspondence& match : matches) {
      if (draft.described().is_vertical) match = match.transposed();
      match.right.y += draft.described().corrections.shift;
    }
    return matches;
  });
}

/// Whoever asks for no rectifying, or for that from features, accepts rows that do not quite line up.
bool accepts_rows(const RigDraft& draft) {
  return draft.given.rectify == Rectify::Off || draft.given.rectify == Rectify::Features;
}

void correct_row_offset(RigDraft& draft, PairEvidence& evidence) {
  const double offset = draft.rig.row_offset.value_or(0);
  if (std::abs(offset) < draft.limits.min_row_offset) return;
  // Rounding spares a whole number of rows the blur of resampling.
  const double step = std::round(4 * offset) / 4;
  const Remedies shift = {{"shift", {fmt::format("{:.2f}", draft.given.shift + step)}}};
  const bool is_vertical = draft.described().is_vertical;
  const std::array directions = is_vertical ? std::array{"left", "right"} : std::array{"up", "down"};
  const std::string lines = is_vertical ? "columns" : "rows";
  const std::string view = is_vertical ? "lower" : "right";
  if (draft.given.shift_is_given) {
    return draft.rig.findings.push_back(
        {"vertical_offset",
         fmt::format("The {} do not line up, unless the {} view moves {} by {:g} px.", lines, view,
                     directions.at(step > 0), std::abs(step)),
         Severity::Warning, shift});
  }
  draft.rig.findings.push_back(
      {"vertical_offset", fmt::format("The {} did not line up, so the {} view was moved {} by {:g} px.",
                                      lines, view, directions.at(step > 0), std::abs(step))});
  draft.described().corrections.shift += step;
  draft.correct_views();
  evidence = evidence_of_corrected_views(draft);
}

/// Whatever has moved the rows has most likely moved the columns as far, which no shift undoes.
void verify_metres(RigDraft& draft, const PairEvidence& evidence) {
  const Geometry geometry = draft.described().geometry.value();
  const Remedies remedies = {{"no-check", {}, "to use it all the same"}};
  cv::Mat1f disparities;
  for (const Correspondence& match : evidence.scene)
    disparities.push_back(static_cast<float>(match.disparity()));
  if (std::optional<Finding> beyond = beyond_infinity_notice(disparities, geometry)) {
    beyond->remedies = remedies;
    return draft.report_no_metres(*beyond);
  }
  if (evidence.points.empty() || draft.given.rectify == Rectify::Features) return;
  const double shift = draft.described().corrections.shift;
  const double error =
      match_quantile(evidence.points, 0.5 - rank_uncertainty(evidence.points),
                     [&](const Correspondence& match) { return std::abs(match.row_offset() + shift); });
  if (error < draft.limits.max_epipolar_error) return;
  if (error < draft.limits.max_depth_error *
                  (match_quantile(evidence.scene, 0.5, &Correspondence::disparity) + geometry.doffs)) {
    if (evidence.points.size() >= draft.limits.min_points_for_stale)
      draft.rig.findings.push_back(stale_finding(error));
    return;
  }
  draft.report_no_metres(
      {"contradicted_calibration",
       fmt::format("The pictures contradict the calibration, so there are no distances: its "
                   "epipolar error is {:.1f} px. Calibrate the rig again.",
                   error),
       Severity::Warning, remedies});
}

}  // namespace

Finding stale_finding(double epipolar_error) {
  return {"stale_calibration",
          fmt::format("The calibration looks stale: its epipolar error is {:.1f} px, so distances may be "
                      "off too. Calibrate the rig again.",
                      epipolar_error),
          Severity::Warning};
}

void check_rig(RigDraft& draft) {
  Rig& rig = draft.rig;
  const StereoPair& pair = draft.pair;
  std::optional<Finding> fault = find_identical(pair, {});
  PairEvidence evidence = fault ? PairEvidence() : evidence_of_corrected_views(draft);
  rig.has_evidence = fault || !evidence.scene.empty();
  if (!fault) fault = find_identical(pair, evidence.points);
  if (fault) return rig.findings.push_back(*fault);
  if (!evidence.points.empty())
    rig.row_offset = match_quantile(evidence.points, 0.5, &Correspondence::row_offset);

  fault = evidence.scene.empty() ? find_nothing_in_common(pair)
                                 : find_not_rectified(evidence.points, pair.size(), rig.has_raw_cameras);
  if (fault && !rig.has_raw_cameras && !draft.described().is_vertical)
    fault = find_vertical_rig(draft.raw).value_or(*fault);
  if (fault && accepts_rows(draft)) fault->severity = Severity::Warning;
  if (fault) rig.findings.push_back(*fault);
  if (evidence.scene.empty()) return;
  // Without lined-up rows, neither a single offset nor the order can be judged.
  if (!fault) correct_row_offset(draft, evidence);
  if (!fault && !draft.given.order_is_given) {
    if (const auto swapped = find_swapped(pair, evidence.scene, pair.geometry && !rig.is_resampled))
      rig.findings.push_back(*swapped);
  }
  rig.measured_range = estimate_range(pair, evidence.scene);
  if (draft.described().geometry && !rig.fault()) verify_metres(draft, evidence);
}

}  // namespace vergence
