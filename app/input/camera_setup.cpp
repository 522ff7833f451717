#include "app/input/camera_setup.h"

#include <fmt/format.h>

#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

std::optional<Calibration> find_calibration(const StereoPair& pair, const FrameInfo& info,
                                            const CameraOptions& camera, std::vector<std::string>& notices) {
  const CalibrationOptions options{pair.size(), info.grey_cameras, camera.metres_per_unit};
  if (!camera.calibration.empty()) return read_calibration(camera.calibration, options);
  if (info.calibration.empty()) return std::nullopt;
  try {
    return read_calibration(info.calibration, options);
  } catch (const Error& error) {
    notices.push_back(std::string("The calibration beside this pair is left out. ") + error.what());
    return std::nullopt;
  }
}

/// Rectifying a pair that is rectified already would ruin it, so the rows have the last word.
void rectify_with_rig(const StereoPair& pair, const RawRig& rig, Rectify choice, CameraSetup& setup) {
  PairWarp warp = rectifying_warp(rig, pair.size());
  const std::optional<double> before = row_misalignment(pair);
  const std::optional<double> after = before ? row_misalignment(warped(pair, warp)) : std::nullopt;
  const bool is_better_as_it_is = before && (after ? *before < *after : *before < 1);
  const std::string measured =
      before && after
          ? fmt::format(": the rows are {:.1f} px apart as they are, and {:.1f} px when rectified.", *before,
                        *after)
          : ".";
  if (choice == Rectify::Calibration || (choice == Rectify::Auto && !is_better_as_it_is)) {
    setup.rectification = "Rectified with the calibration" + measured;
    setup.geometry = warp.geometry;
    setup.warp = std::move(warp);
    return;
  }
  setup.rectification = (choice == Rectify::Auto ? "Not rectified again" : "Not rectified") + measured;
  setup.geometry = warp.geometry;
  setup.notices.emplace_back(
      "The calibration describes the raw cameras, so distances in this pair are approximate.");
}

}  // namespace

CameraSetup set_up_camera(const StereoPair& pair, const FrameInfo& info, const InputOptions& options) {
  CameraSetup setup;
  const std::optional<Calibration> calibration = find_calibration(pair, info, options.camera, setup.notices);
  if (calibration) {
    setup.geometry = calibration->geometry;
    setup.files = calibration->files;
    setup.has_rig = calibration->rig.has_value();
    std::ranges::copy(calibration->notices, std::back_inserter(setup.notices));
    if (calibration->disparities)
      setup.range = {0, std::clamp(*calibration->disparities, 1, kMaxDisparityCount)};
  }

  const Rectify choice = options.corrections.rectify;
  if (choice == Rectify::Features) {
    const auto [left, right] = rectify_from_features(pair);
    setup.warp = homography_warp(left, right, pair.size());
    setup.geometry.reset();
    setup.range.reset();
    setup.rectification = "Rectified from feature matches, which gives no distances.";
  } else if (calibration && calibration->rig) {
    rectify_with_rig(pair, *calibration->rig, choice, setup);
  } else if (choice == Rectify::Calibration) {
    if (!calibration)
      throw Error("There is no calibration to rectify with; give one, or rectify from features.");
    setup.rectification = "Not rectified again: the calibration is that of rectified images.";
  }

  if (options.camera.focal_px && options.camera.baseline_m) {
    setup.geometry = {*options.camera.focal_px, *options.camera.baseline_m, 0, (pair.size().width - 1) / 2.0,
                      (pair.size().height - 1) / 2.0};
  }
  return setup;
}

}  // namespace vergence
