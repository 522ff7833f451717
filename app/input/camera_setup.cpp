#include "app/input/camera_setup.h"

#include <fmt/format.h>

#include "app/camera/depth_file.h"
#include "app/input/row_evidence.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

std::optional<Calibration> calibration_for(const StereoPair& pair, const FrameInfo& info,
                                           const CameraOptions& camera, CameraSetup& setup) {
  const bool views_share_a_frame = !info.files.empty() && info.files.front() == info.files.back();
  const CalibrationOptions options{pair.size(), info.grey_cameras, camera.metres_per_unit,
                                   views_share_a_frame};
  if (!camera.calibration.empty()) return read_calibration(camera.calibration, options);
  if (info.calibration.empty()) return std::nullopt;
  try {
    return read_calibration(info.calibration, options);
  } catch (const Error& error) {
    std::string cause = error.what();
    setup.notices.push_back("The calibration beside this pair is left out. " + cause);
    if (cause.ends_with('.')) cause.pop_back();
    setup.why_no_geometry = "it needs a calibration, and the one beside the pair is left out. " + cause;
    return std::nullopt;
  }
}

PointMatches rectified_matches(const PointMatches& matches, const RawRig& rig) {
  std::array<std::vector<cv::Point2d>, 2> points;
  for (const PointMatch& match : matches) {
    points[0].push_back(match.left);
    points[1].push_back(match.right);
  }
  points = rectified_points(rig, points);
  PointMatches moved;
  for (size_t i = 0; i < matches.size(); ++i) moved.push_back({points[0][i], points[1][i]});
  return moved;
}

/// Returns the reading of the calibration under which the rows line up clearly best, or else the likeliest.
RawRig best_reading(const Calibration& calibration, const RawRig& likeliest, const PointMatches& matches,
                    cv::Size size, CameraSetup& setup) {
  if (calibration.other_readings.empty()) return likeliest;
  if (!matches.empty()) {
    constexpr double kClearRatio = 1.2;
    const auto error_of = [&](const RawRig& rig) {
      return row_errors_of(rectified_matches(matches, rig), size, rig.is_vertical()).clipped_mean;
    };
    const RawRig& rival = *std::ranges::min_element(calibration.other_readings, {}, error_of);
    const double ratio = error_of(rival) / error_of(likeliest);
    if (ratio < 1 / kClearRatio) return rival;
    if (ratio > kClearRatio) return likeliest;
  }
  setup.notices.push_back(calibration.guess);
  return likeliest;
}

void judge_calibration(const PointMatches& rectified, cv::Size size, CameraSetup& setup) {
  if (rectified.empty()) return;
  const RowErrors errors = row_errors_of(rectified, size, setup.is_vertical);
  if (looks_stale(errors, size)) {
    setup.notices.push_back(
        fmt::format("The calibration looks stale: it leaves the {} {:.1f} px apart, so distances may be off "
                    "too. Calibrate the rig again.",
                    setup.is_vertical ? "columns" : "rows", errors.median));
  }
  if (!setup.geometry) return;
  cv::Mat1f disparities;
  for (const PointMatch& match : rectified)
    disparities.push_back(static_cast<float>(setup.is_vertical ? match.row_offset() : match.disparity()));
  if (const auto notice = beyond_infinity_notice(disparities, *setup.geometry))
    setup.notices.push_back(notice->message);
}

/// Someone else rectified the views, so their camera is known only if the file states it, or if there is
/// little to choose.
void keep_views(const Calibration& calibration, const std::optional<RawRig>& rig, cv::Size size,
                CameraSetup& setup) {
  setup.geometry = calibration.geometry;
  if (calibration.states_rectified_camera || !rig) return;
  const Geometry ours = rectified_geometry(*rig);
  if (has_one_rectified_focal_length(*rig, size)) {
    setup.geometry = ours;
    return;
  }
  setup.geometry.reset();
  setup.why_no_geometry = fmt::format(
      "the calibration does not state the camera of the rectified views; add P1 and P2 to it, or give "
      "--focal and "
      "--baseline (--focal {:.2f} --baseline {:g} if Vergence rectified them)",
      ours.focal_px, ours.baseline_m);
}

void rectify_raw_views(const StereoPair& pair, const Calibration& calibration, Rectify choice,
                       CameraSetup& setup) {
  if (choice == Rectify::Off) {
    setup.rectification = "Not rectified.";
    return keep_views(calibration, calibration.rig, pair.size(), setup);
  }
  const PointMatches matches = match_features(pair);
  std::optional<RawRig> rig;
  PairWarp warp;
  PointMatches rectified;
  if (calibration.rig) {
    rig = best_reading(calibration, *calibration.rig, matches, pair.size(), setup);
    warp = rectifying_warp(*rig, pair.size());
    rectified = rectified_matches(matches, *rig);
  } else if (calibration.tables) {
    warp = {calibration.tables->left, calibration.tables->right, calibration.geometry};
    rectified = match_features(warped(pair, warp));
    if (!warp.geometry)
      setup.why_no_geometry =
          "remap tables give metres only with the matrix Q; save it with them, or give --focal and "
          "--baseline";
  }

  std::string measured;
  if (!matches.empty() && !rectified.empty()) {
    const RowErrors before = row_errors_of(matches, pair.size(), setup.is_vertical);
    const RowErrors after = row_errors_of(rectified, pair.size(), setup.is_vertical);
    measured = fmt::format(": the {} are {:.1f} px apart as they are, and {:.1f} px when rectified",
                           setup.is_vertical ? "columns" : "rows", before.median, after.median);
    const double focal_px = warp.geometry ? warp.geometry->focal_px : pair.size().width;
    if (choice == Rectify::Auto && are_plainly_rectified(before, after, pair.size(), focal_px)) {
      setup.rectification = fmt::format("Not rectified again{}.", measured);
      return keep_views(calibration, rig, pair.size(), setup);
    }
  }
  setup.rectification = fmt::format("Rectified with the calibration{}{}.",
                                    rig && rig->left.is_fisheye ? " as a fisheye" : "", measured);
  setup.geometry = warp.geometry;
  setup.warp = std::move(warp);
  judge_calibration(rectified, pair.size(), setup);
}

}  // namespace

void CameraSetup::describe(StereoPair& pair) const {
  pair.geometry = geometry;
  pair.unitless_baseline = unitless_baseline;
  pair.why_no_geometry = why_no_geometry;
  pair.other_files = files;
  pair.is_vertical = is_vertical;
}

namespace {

void set_up_rectifying_from_features(const StereoPair& pair, CameraSetup& setup) {
  const auto [left, right] = rectify_from_features(setup.is_vertical ? transposed(pair) : pair);
  const cv::Matx33d turn = setup.is_vertical ? cv::Matx33d(0, 1, 0, 1, 0, 0, 0, 0, 1) : cv::Matx33d::eye();
  setup.warp = homography_warp(turn * left * turn, turn * right * turn, pair.size());
  setup.geometry.reset();
  setup.why_no_geometry = "rectifying from features gives no metres; rectify with a calibration";
  setup.range.reset();
  setup.rectification = "Rectified from feature matches, which gives no distances.";
}

/// Takes away all that is metric, until the user says in which unit the baseline is.
void wait_for_unit(CameraSetup& setup) {
  setup.unitless_baseline = setup.geometry->baseline_m;
  setup.why_no_geometry =
      fmt::format("the baseline of {:g} has no unit; give it with --baseline-unit m, cm or mm",
                  setup.geometry->baseline_m);
  setup.geometry.reset();
  if (setup.warp) setup.warp->geometry.reset();
}

}  // namespace

CameraSetup set_up_camera(const StereoPair& pair, const FrameInfo& info, const InputOptions& options) {
  const CameraOptions& camera = options.camera;
  CameraSetup setup;
  const std::optional<Calibration> calibration = calibration_for(pair, info, camera, setup);
  if (calibration) {
    setup.geometry = calibration->geometry;
    setup.is_vertical = calibration->geometry && calibration->geometry->is_vertical;
    setup.files = calibration->files;
    setup.has_rig = calibration->is_for_raw_views();
    setup.notices = calibration->notices;
    if (calibration->disparities)
      setup.range = {0, std::clamp(*calibration->disparities, 1, kMaxDisparityCount)};
  }

  const Rectify choice = options.corrections.rectify;
  if (options.corrections.vertical && !setup.is_vertical && calibration && calibration->rig &&
      choice != Rectify::Off)
    throw Error(fmt::format("{} has the cameras side by side, so leave out --vertical.",
                            in_quotes(calibration->files.front())));
  setup.is_vertical |= options.corrections.vertical;
  if (choice == Rectify::Features) {
    set_up_rectifying_from_features(pair, setup);
  } else if (calibration && calibration->is_for_raw_views()) {
    rectify_raw_views(pair, *calibration, choice, setup);
  } else if (choice == Rectify::Calibration) {
    if (!calibration)
      throw Error("There is no calibration to rectify with; give one, or rectify from features.");
    setup.rectification = "Not rectified again: the calibration is that of rectified images.";
  }

  bool is_in_metres = !calibration || calibration->is_in_metres;
  if (camera.focal_px && camera.baseline) {
    is_in_metres = camera.metres_per_unit || *camera.baseline <= kLongestBaselineWithoutUnit;
    setup.geometry = {*camera.focal_px, *camera.baseline * camera.metres_per_unit.value_or(1), 0,
                      (pair.size().width - 1) / 2.0, (pair.size().height - 1) / 2.0};
  }
  if (setup.geometry) setup.geometry->is_vertical = setup.is_vertical;
  if (!setup.geometry && setup.has_rig && choice != Rectify::Features)
    setup.notices.push_back(fmt::format("There are no distances, because {}.", setup.why_no_geometry));
  if (setup.geometry && !is_in_metres) wait_for_unit(setup);
  return setup;
}

}  // namespace vergence
