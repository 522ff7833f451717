#include "app/rig/rig.h"

#include <fmt/format.h>

#include "app/camera/depth_file.h"
#include "app/camera/rectify.h"
#include "app/core/image_size.h"
#include "app/rig/black_borders.h"
#include "app/rig/check.h"
#include "app/rig/rig_check.h"
#include "app/source/bayer.h"
#include "app/stages/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// Someone else has rectified the views, so their camera is known only if the file states it, or if there is
/// little to choose.
CalibrationReading as_rectified_already(CalibrationReading reading, cv::Size size) {
  if (!reading.states_rectified_camera && reading.rig && reading.geometry) {
    const Geometry ours = rectified_geometry(*reading.rig);
    reading.geometry = ours;
    if (!has_one_rectified_focal_length(*reading.rig, size, RigThresholds(size).max_depth_error))
      reading.geometry.reset();
    reading.doubt = fmt::format(
        "The views may be rectified already, and the calibration does not state their camera, so add P1 and "
        "P2 to it. If Vergence "
        "rectified them, their focal length is {:.2f} px and their baseline {:g}.",
        ours.focal_px, ours.baseline_m);
  } else if (reading.geometry) {
    reading.doubt = "The views may be raw, or rectified already.";
  }
  reading.rig.reset();
  reading.tables.reset();
  return reading;
}

/// Reads the calibration, and lets the pictures choose among its readings.
class RigEstimator : RigDraft {
 public:
  RigEstimator(const StereoPair& views, const CameraOptions& camera, const Corrections& corrections)
      : RigDraft(views, corrections), camera_(camera) {
    described().camera = camera;
    described().corrections = corrections;
  }

  Rig estimate(const FrameInfo& info) {
    read_calibration_of(info);
    preprocess();
    if (calibration_ && given.rectify != Rectify::Features) choose_reading();
    if (given.rectify == Rectify::Features) rectify_by_features();
    take_typed_camera();
    correct_views();
    rig.was_blank = is_blank(pair);
    if (given.check && !rig.fault() && !rig.was_blank) check_rig(*this);
    if (!given.check) rig.has_evidence = chosen.doubt.empty() && !rig.was_blank;
    if (const std::optional<Finding> fault = rig.fault(); fault && described().geometry)
      withhold_metres(*fault);
    if (described().geometry && !is_in_metres_) {
      described().unitless_baseline = described().geometry->baseline_m;
      withhold_metres(missing_unit(described().geometry->baseline_m));
    }
    return rig;
  }

 private:
  void read_calibration_of(const FrameInfo& info) {
    const bool views_share_a_frame = !info.files.empty() && info.files.front() == info.files.back();
    const CalibrationOptions options{stored.size(), info.grey_cameras, camera_.metres_per_unit,
                                     views_share_a_frame};
    if (camera_.in_memory) calibration_ = read_calibration_fields(*camera_.in_memory, options);
    if (!camera_.calibration.empty()) calibration_ = read_calibration(camera_.calibration, options);
    try {
      if (!calibration_ && !info.calibration.empty())
        calibration_ = read_calibration(info.calibration, options);
    } catch (const Error& error) {
      report_no_metres({"calibration_left_out",
                        fmt::format("The calibration beside this pair is left out. {}", error.what()),
                        Severity::Warning, error.remedies});
    }
    described().is_vertical = given.vertical;
    if (!calibration_ && given.rectify == Rectify::Calibration)
      throw Error("There is no calibration to rectify with.", {{"calib"}, {"rectify", {"features"}}});
    if (!calibration_) return;

    const bool is_vertical = calibration_->geometry.value_or(Geometry()).is_vertical;
    if (given.vertical && !is_vertical && calibration_->rig && given.rectify != Rectify::Off)
      throw Error(fmt::format("{} has the cameras side by side, and not one above the other.",
                              in_quotes(calibration_->files.front())));
    described().is_vertical |= is_vertical;
    if (!camera_.in_memory) described().other_files = calibration_->files;
    rig.findings = calibration_->notices;
    rig.has_raw_cameras = calibration_->is_for_raw_views();
    is_in_metres_ = calibration_->is_in_metres;
    if (calibration_->disparities && given.rectify != Rectify::Features)
      rig.stated_range = {0, std::clamp(*calibration_->disparities, 1, kMaxDisparityCount)};
  }

  void preprocess() {
    steps = {given.bayer,
             calibration_ && calibration_->has_two_sizes && stored.left.size() != stored.right.size(),
             given.swap};
    if (!steps.resizes) check_same_size(stored.left.size(), stored.right.size(), stored.files);
    if (given.bayer == Bayer::Auto && (is_bayer_mosaic(stored.left) || is_bayer_mosaic(stored.right))) {
      rig.findings.push_back({"bayer",
                              "The views are Bayer mosaics, and were demosaiced to grey.",
                              Severity::Info,
                              {{"bayer", {}, "with their pattern for colour"}}});
    } else if (given.bayer == Bayer::Auto) {
      steps.bayer = Bayer::Off;
    }
    raw = steps(stored);
    if (!given.check) return;
    const bool left_has_border = mark_black_border(raw.left);
    if (mark_black_border(raw.right) || left_has_border)
      rig.findings.push_back({"black_border", "The black border around the views is taken as invalid."});
  }

  /// Every reading of the calibration that the options allow, in every order of the views that they allow.
  std::vector<Hypothesis> hypotheses() {
    std::vector<Hypothesis> all;
    const auto add = [&](const CalibrationReading& reading) {
      all.push_back({reading});
      if (!given.order_is_given && (given.check || (reading.is_exchanged && reading.is_for_raw_views())))
        all.push_back({reading, true});
    };
    for (const CalibrationReading* reading : calibration_->readings()) {
      if (!reading->is_for_raw_views() || given.rectify != Rectify::Off) add(*reading);
      if (!reading->is_for_raw_views() || reading->is_unlikely || given.rectify == Rectify::Calibration)
        continue;
      CalibrationReading unchanged = as_rectified_already(*reading, raw.size());
      unchanged.is_unlikely = given.rectify == Rectify::Auto;
      add(unchanged);
    }
    return all;
  }

  void choose_reading() {
    const std::vector<Hypothesis> candidates = hypotheses();
    const bool has_choice = !calibration_->other_readings.empty() && given.rectify != Rectify::Off;
    const bool needs_features =
        has_choice || candidates[0].reading.is_for_raw_views() || candidates[0].reading.is_exchanged;
    chosen = needs_features ? choose_hypothesis(candidates, features(), raw.size()) : candidates[0];
    const CalibrationReading& reading = chosen.reading;
    if (chosen.is_swapped()) {
      rig.findings.push_back(
          swapped_finding("the calibration fits them only in the other order", given.swap));
      rig.has_evidence = true;
      chosen.exchanges_views = false;
    }
    rig.is_exchanged = chosen.exchanges_views;
    if (chosen.exchanges_views)
      rig.findings.push_back(
          {"views_exchanged",
           "The calibration's first camera is the right one, so the second picture is the left view."});
    if (reading.rig) tables = rectifying_tables(*reading.rig, raw.size());
    if (reading.rig) rig.rotation = plan_rectification(*reading.rig)[0].rotation;
    if (reading.tables) tables = *reading.tables;
    describe_rectification();

    described().geometry = rectified_geometry(reading);
    if (described().geometry && calibration_) described().geometry->rms_px = calibration_->rms_px;
    if (camera_.focal_px || rig.fault()) return;
    if (!reading.geometry) {
      report_no_metres({"no_metres",
                        "The calibration gives no distances. " + reading.doubt,
                        Severity::Warning,
                        {{"focal"}}});
    } else if (!chosen.doubt.empty()) {
      report_no_metres(
          {"ambiguous_calibration",
           "The pictures cannot settle how to read the calibration, so there are no distances. " +
               chosen.doubt,
           Severity::Warning});
    } else if (!given.check && chosen.epipolar_error > limits.max_epipolar_error) {
      rig.findings.push_back(stale_finding(chosen.epipolar_error.value()));
    }
  }

  void describe_rectification() {
    const CalibrationReading& reading = chosen.reading;
    const std::string measured =
        chosen.epipolar_error ? fmt::format(": the epipolar error is {:.1f} px", *chosen.epipolar_error) : "";
    if (reading.is_for_raw_views()) {
      rig.rectification =
          fmt::format("Rectified with the calibration{}{}.",
                      reading.rig && reading.rig->left.is_fisheye ? " as a fisheye" : "", measured);
    } else if (rig.has_raw_cameras) {
      rig.rectification = given.rectify == Rectify::Off
                              ? "Not rectified."
                              : fmt::format("Not rectified again{} as the views are.", measured);
    } else if (given.rectify == Rectify::Calibration) {
      rig.rectification = "Not rectified again: the calibration is that of rectified images.";
    }
  }

  void rectify_by_features() {
    const bool is_vertical = described().is_vertical;
    const StereoPair views = is_vertical ? transposed(raw) : raw;
    const auto [left, right] = rectify_from_features(match_features(views), views.size());
    const cv::Matx33d axes = is_vertical ? cv::Matx33d(0, 1, 0, 1, 0, 0, 0, 0, 1) : cv::Matx33d::eye();
    tables = {homography_table(axes * left * axes, raw.size()),
              homography_table(axes * right * axes, raw.size())};
    chosen.reading.tables = tables;
    rig.rectification = "Rectified from feature matches, which gives no distances.";
    withhold_metres({"no_metres",
                     "Rectifying from features gives no metres.",
                     Severity::Info,
                     {{"rectify", {"auto"}, "with a calibration"}}});
  }

  /// The frames of a data set such as KITTI are cropped a little differently, which leaves the focal length.
  bool has_typed_size() const {
    constexpr double kLargestCrop = 0.02;
    const cv::Size size = stored.size();
    const cv::Size change = camera_.typed_for.value_or(size) - size;
    return std::abs(change.width) <= kLargestCrop * size.width &&
           std::abs(change.height) <= kLargestCrop * size.height;
  }

  void take_typed_camera() {
    if (camera_.focal_px && camera_.typed_for && !has_typed_size()) {
      report_no_metres(
          {"focal_for_other_size",
           fmt::format("The focal length of {:g} px was given for views of {}, and these are {}, so there "
                       "are no distances.",
                       *camera_.focal_px, size_text(*camera_.typed_for), size_text(stored.size())),
           Severity::Warning,
           {{"focal", {}, "for this size"}, {"calib"}}});
    } else if (camera_.focal_px && camera_.baseline) {
      is_in_metres_ = camera_.metres_per_unit || *camera_.baseline <= kLongestBaselineWithoutUnit;
      described().geometry = {*camera_.focal_px, *camera_.baseline * camera_.metres_per_unit.value_or(1), 0,
                              (raw.size().width - 1) / 2.0, (raw.size().height - 1) / 2.0};
    }
    if (described().geometry) described().geometry->is_vertical = described().is_vertical;
  }

  const CameraOptions& camera_;
  std::optional<Calibration> calibration_;
  bool is_in_metres_ = true;
};

}  // namespace

Rig Rig::estimate(const StereoPair& stored, const FrameInfo& info, const CameraOptions& camera,
                  const Corrections& corrections) {
  return RigEstimator(stored, camera, corrections).estimate(info);
}

SharedPair Rig::apply(const SharedPair& stored) const {
  const StereoPair views = correction->apply(*(needs_host() ? on_host(stored) : stored));
  auto pair = std::make_shared<StereoPair>(description);
  std::tie(pair->left, pair->right, pair->on_device, pair->files, pair->id) =
      std::tie(views.left, views.right, views.on_device, views.files, views.id);
  return pair;
}

std::optional<Finding> Rig::fault() const {
  const auto found = std::ranges::find(findings, Severity::Error, &Finding::severity);
  return found == findings.end() ? std::nullopt : std::optional(*found);
}

}  // namespace vergence
