#include "app/rig/rig.h"

#include <fmt/format.h>

#include "app/camera/depth_file.h"
#include "app/camera/rectify.h"
#include "app/core/image_size.h"
#include "app/rig/black_borders.h"
#include "app/rig/check.h"
#include "app/rig/hypotheses.h"
#include "app/rig/thresholds.h"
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

/// Holds what the steps of Rig::estimate share.
class RigEstimator {
 public:
  RigEstimator(const StereoPair& stored, const CameraOptions& camera, const Corrections& corrections)
      : stored_(stored), camera_(camera), given_(corrections), limits_(stored.size()) {
    described().camera = camera;
    described().corrections = corrections;
  }

  Rig estimate(const FrameInfo& info) {
    read_calibration_of(info);
    preprocess();
    if (calibration_ && given_.rectify != Rectify::Features) choose_reading();
    if (given_.rectify == Rectify::Features) rectify_by_features();
    take_typed_camera();
    correct_views();
    rig_.was_blank = is_blank(pair_);
    if (given_.check && !rig_.fault() && !rig_.was_blank) check();
    if (!given_.check) rig_.has_evidence = chosen_.doubt.empty() && !rig_.was_blank;
    if (const std::optional<Finding> fault = rig_.fault(); fault && described().geometry)
      withhold_metres(*fault);
    if (described().geometry && !is_in_metres_) {
      described().unitless_baseline = described().geometry->baseline_m;
      withhold_metres(missing_unit(described().geometry->baseline_m));
    }
    return rig_;
  }

 private:
  StereoPair& described() { return rig_.description; }

  void withhold_metres(const Finding& why) {
    described().geometry.reset();
    described().why_no_metres = why;
  }

  void report_no_metres(const Finding& why) {
    withhold_metres(why);
    rig_.findings.push_back(why);
  }

  /// Those of the raw views. They are slow to find, so that is done at most once.
  const Correspondences& features() {
    if (!features_) features_ = match_features(raw_);
    return *features_;
  }

  void read_calibration_of(const FrameInfo& info) {
    const bool views_share_a_frame = !info.files.empty() && info.files.front() == info.files.back();
    const CalibrationOptions options{stored_.size(), info.grey_cameras, camera_.metres_per_unit,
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
    described().is_vertical = given_.vertical;
    if (!calibration_ && given_.rectify == Rectify::Calibration)
      throw Error("There is no calibration to rectify with.", {{"calib"}, {"rectify", {"features"}}});
    if (!calibration_) return;

    const bool is_vertical = calibration_->geometry.value_or(Geometry()).is_vertical;
    if (given_.vertical && !is_vertical && calibration_->rig && given_.rectify != Rectify::Off)
      throw Error(fmt::format("{} has the cameras side by side, and not one above the other.",
                              in_quotes(calibration_->files.front())));
    described().is_vertical |= is_vertical;
    if (!camera_.in_memory) described().other_files = calibration_->files;
    rig_.findings = calibration_->notices;
    rig_.has_raw_cameras = calibration_->is_for_raw_views();
    is_in_metres_ = calibration_->is_in_metres;
    if (calibration_->disparities && given_.rectify != Rectify::Features)
      rig_.stated_range = {0, std::clamp(*calibration_->disparities, 1, kMaxDisparityCount)};
  }

  void preprocess() {
    steps_ = {given_.bayer,
              calibration_ && calibration_->has_two_sizes && stored_.left.size() != stored_.right.size(),
              given_.swap};
    if (!steps_.resizes) check_same_size(stored_.left.size(), stored_.right.size(), stored_.files);
    if (given_.bayer == Bayer::Auto && (is_bayer_mosaic(stored_.left) || is_bayer_mosaic(stored_.right))) {
      rig_.findings.push_back({"bayer",
                               "The views are Bayer mosaics, and were demosaiced to grey.",
                               Severity::Info,
                               {{"bayer", {}, "with their pattern for colour"}}});
    } else if (given_.bayer == Bayer::Auto) {
      steps_.bayer = Bayer::Off;
    }
    raw_ = steps_(stored_);
    if (!given_.check) return;
    const bool left_has_border = mark_black_border(raw_.left);
    if (mark_black_border(raw_.right) || left_has_border)
      rig_.findings.push_back({"black_border", "The black border around the views is taken as invalid."});
  }

  /// Every reading of the calibration that the options allow, in every order of the views that they allow.
  std::vector<Hypothesis> hypotheses() {
    std::vector<Hypothesis> all;
    const auto add = [&](const CalibrationReading& reading) {
      all.push_back({reading});
      if (!given_.order_is_given && (given_.check || (reading.is_exchanged && reading.is_for_raw_views())))
        all.push_back({reading, true});
    };
    for (const CalibrationReading* reading : calibration_->readings()) {
      if (!reading->is_for_raw_views() || given_.rectify != Rectify::Off) add(*reading);
      if (!reading->is_for_raw_views() || reading->is_unlikely || given_.rectify == Rectify::Calibration)
        continue;
      CalibrationReading unchanged = as_rectified_already(*reading, raw_.size());
      unchanged.is_unlikely = given_.rectify == Rectify::Auto;
      add(unchanged);
    }
    return all;
  }

  void choose_reading() {
    const std::vector<Hypothesis> candidates = hypotheses();
    const bool has_choice = !calibration_->other_readings.empty() && given_.rectify != Rectify::Off;
    const bool needs_features =
        has_choice || candidates[0].reading.is_for_raw_views() || candidates[0].reading.is_exchanged;
    chosen_ = needs_features ? choose_hypothesis(candidates, features(), raw_.size()) : candidates[0];
    const CalibrationReading& reading = chosen_.reading;
    if (chosen_.is_swapped()) {
      rig_.findings.push_back(
          swapped_finding("the calibration fits them only in the other order", given_.swap));
      rig_.has_evidence = true;
      chosen_.exchanges_views = false;
    }
    rig_.is_exchanged = chosen_.exchanges_views;
    if (chosen_.exchanges_views)
      rig_.findings.push_back(
          {"views_exchanged",
           "The calibration's first camera is the right one, so the second picture is the left view."});
    if (reading.rig) tables_ = rectifying_tables(*reading.rig, raw_.size());
    if (reading.rig) rig_.rotation = plan_rectification(*reading.rig)[0].rotation;
    if (reading.tables) tables_ = *reading.tables;
    describe_rectification();

    described().geometry = rectified_geometry(reading);
    if (described().geometry && calibration_) described().geometry->rms_px = calibration_->rms_px;
    if (camera_.focal_px || rig_.fault()) return;
    if (!reading.geometry) {
      report_no_metres({"no_metres",
                        "The calibration gives no distances. " + reading.doubt,
                        Severity::Warning,
                        {{"focal"}}});
    } else if (!chosen_.doubt.empty()) {
      report_no_metres(
          {"ambiguous_calibration",
           "The pictures cannot settle how to read the calibration, so there are no distances. " +
               chosen_.doubt,
           Severity::Warning});
    } else if (!given_.check && chosen_.epipolar_error > limits_.max_epipolar_error) {
      rig_.findings.push_back(stale_finding(chosen_.epipolar_error.value()));
    }
  }

  void describe_rectification() {
    const CalibrationReading& reading = chosen_.reading;
    const std::string measured =
        chosen_.epipolar_error ? fmt::format(": the epipolar error is {:.1f} px", *chosen_.epipolar_error)
                               : "";
    if (reading.is_for_raw_views()) {
      rig_.rectification =
          fmt::format("Rectified with the calibration{}{}.",
                      reading.rig && reading.rig->left.is_fisheye ? " as a fisheye" : "", measured);
    } else if (rig_.has_raw_cameras) {
      rig_.rectification = given_.rectify == Rectify::Off
                               ? "Not rectified."
                               : fmt::format("Not rectified again{} as the views are.", measured);
    } else if (given_.rectify == Rectify::Calibration) {
      rig_.rectification = "Not rectified again: the calibration is that of rectified images.";
    }
  }

  void rectify_by_features() {
    const bool is_vertical = described().is_vertical;
    const StereoPair pair = is_vertical ? transposed(raw_) : raw_;
    const auto [left, right] = rectify_from_features(match_features(pair), pair.size());
    const cv::Matx33d axes = is_vertical ? cv::Matx33d(0, 1, 0, 1, 0, 0, 0, 0, 1) : cv::Matx33d::eye();
    tables_ = {homography_table(axes * left * axes, raw_.size()),
               homography_table(axes * right * axes, raw_.size())};
    chosen_.reading.tables = tables_;
    rig_.rectification = "Rectified from feature matches, which gives no distances.";
    withhold_metres({"no_metres",
                     "Rectifying from features gives no metres.",
                     Severity::Info,
                     {{"rectify", {"auto"}, "with a calibration"}}});
  }

  /// The frames of a data set such as KITTI are cropped a little differently, which leaves the focal length.
  bool has_typed_size() const {
    constexpr double kLargestCrop = 0.02;
    const cv::Size size = stored_.size();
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
                       *camera_.focal_px, size_text(*camera_.typed_for), size_text(stored_.size())),
           Severity::Warning,
           {{"focal", {}, "for this size"}, {"calib"}}});
    } else if (camera_.focal_px && camera_.baseline) {
      is_in_metres_ = camera_.metres_per_unit || *camera_.baseline <= kLongestBaselineWithoutUnit;
      described().geometry = {*camera_.focal_px, *camera_.baseline * camera_.metres_per_unit.value_or(1), 0,
                              (raw_.size().width - 1) / 2.0, (raw_.size().height - 1) / 2.0};
    }
    if (described().geometry) described().geometry->is_vertical = described().is_vertical;
  }

  /// Makes the correction from all that has been decided so far, and applies it.
  void correct_views() {
    ViewCorrection::Preprocessing steps = steps_;
    steps.swaps = steps.swaps != chosen_.exchanges_views;
    const double shift = described().corrections.shift;
    const cv::Mat2f right =
        shift == 0 ? tables_.right
                   : shifted_table(tables_.right, raw_.size(),
                                   described().is_vertical ? cv::Vec2d(shift, 0) : cv::Vec2d(0, shift));
    rig_.correction = std::make_shared<const ViewCorrection>(steps, std::array{tables_.left, right},
                                                             chosen_.exchanges_views ? swapped(raw_) : raw_);
    rig_.is_resampled = !tables_.left.empty();
    pair_ = along_rows(*rig_.apply(std::make_shared<const StereoPair>(stored_)));
  }

  PairEvidence evidence_of_corrected_views() {
    return gather_evidence(pair_, [this] {
      Correspondences matches = rectified(features(), chosen_);
      for (Correspondence& match : matches) {
        if (described().is_vertical) match = match.transposed();
        match.right.y += described().corrections.shift;
      }
      return matches;
    });
  }

  /// Whoever asks for no rectifying, or for that from features, accepts rows that do not quite line up.
  bool accepts_rows() const { return given_.rectify == Rectify::Off || given_.rectify == Rectify::Features; }

  void check() {
    std::optional<Finding> fault = find_identical(pair_, {});
    PairEvidence evidence = fault ? PairEvidence() : evidence_of_corrected_views();
    rig_.has_evidence = fault || !evidence.scene.empty();
    if (!fault) fault = find_identical(pair_, evidence.points);
    if (fault) return rig_.findings.push_back(*fault);
    if (!evidence.points.empty())
      rig_.row_offset = match_quantile(evidence.points, 0.5, &Correspondence::row_offset);

    fault = evidence.scene.empty() ? find_nothing_in_common(pair_)
                                   : find_not_rectified(evidence.points, pair_.size(), rig_.has_raw_cameras);
    if (fault && !rig_.has_raw_cameras && !described().is_vertical)
      fault = find_vertical_rig(raw_).value_or(*fault);
    if (fault && accepts_rows()) fault->severity = Severity::Warning;
    if (fault) rig_.findings.push_back(*fault);
    if (evidence.scene.empty()) return;
    // Without lined-up rows, neither a single offset nor the order can be judged.
    if (!fault) correct_row_offset(evidence);
    if (!fault && !given_.order_is_given) {
      if (const auto swapped = find_swapped(pair_, evidence.scene, pair_.geometry && !rig_.is_resampled))
        rig_.findings.push_back(*swapped);
    }
    rig_.measured_range = estimate_range(pair_, evidence.scene);
    if (described().geometry && !rig_.fault()) verify_metres(evidence);
  }

  void correct_row_offset(PairEvidence& evidence) {
    const double offset = rig_.row_offset.value_or(0);
    if (std::abs(offset) < limits_.min_row_offset) return;
    // Rounding spares a whole number of rows the blur of resampling.
    const double step = std::round(4 * offset) / 4;
    const Remedies shift = {{"shift", {fmt::format("{:.2f}", given_.shift + step)}}};
    const bool is_vertical = described().is_vertical;
    const std::array directions = is_vertical ? std::array{"left", "right"} : std::array{"up", "down"};
    const std::string lines = is_vertical ? "columns" : "rows";
    const std::string view = is_vertical ? "lower" : "right";
    if (given_.shift_is_given) {
      return rig_.findings.push_back(
          {"vertical_offset",
           fmt::format("The {} do not line up, unless the {} view moves {} by {:g} px.", lines, view,
                       directions.at(step > 0), std::abs(step)),
           Severity::Warning, shift});
    }
    rig_.findings.push_back(
        {"vertical_offset", fmt::format("The {} did not line up, so the {} view was moved {} by {:g} px.",
                                        lines, view, directions.at(step > 0), std::abs(step))});
    described().corrections.shift += step;
    correct_views();
    evidence = evidence_of_corrected_views();
  }

  static Finding stale_finding(double error) {
    return {"stale_calibration",
            fmt::format("The calibration looks stale: its epipolar error is {:.1f} px, so distances may be "
                        "off too. Calibrate the rig again.",
                        error),
            Severity::Warning};
  }

  /// Whatever has moved the rows has most likely moved the columns as far, which no shift undoes.
  void verify_metres(const PairEvidence& evidence) {
    const Geometry geometry = described().geometry.value();
    const Remedies remedies = {{"no-check", {}, "to use it all the same"}};
    cv::Mat1f disparities;
    for (const Correspondence& match : evidence.scene)
      disparities.push_back(static_cast<float>(match.disparity()));
    if (std::optional<Finding> beyond = beyond_infinity_notice(disparities, geometry)) {
      beyond->remedies = remedies;
      return report_no_metres(*beyond);
    }
    if (evidence.points.empty() || given_.rectify == Rectify::Features) return;
    const double shift = described().corrections.shift;
    const double error =
        match_quantile(evidence.points, 0.5 - rank_uncertainty(evidence.points),
                       [&](const Correspondence& match) { return std::abs(match.row_offset() + shift); });
    if (error < limits_.max_epipolar_error) return;
    if (error < limits_.max_depth_error *
                    (match_quantile(evidence.scene, 0.5, &Correspondence::disparity) + geometry.doffs)) {
      if (evidence.points.size() >= limits_.min_points_for_stale)
        rig_.findings.push_back(stale_finding(error));
      return;
    }
    report_no_metres({"contradicted_calibration",
                      fmt::format("The pictures contradict the calibration, so there are no distances: its "
                                  "epipolar error is {:.1f} px. Calibrate the rig again.",
                                  error),
                      Severity::Warning, remedies});
  }

  const StereoPair& stored_;
  const CameraOptions& camera_;
  const Corrections& given_;
  const RigThresholds limits_;
  std::optional<Calibration> calibration_;
  bool is_in_metres_ = true;
  ViewCorrection::Preprocessing steps_;
  StereoPair raw_;  ///< It is preprocessed, in the order that the user gave.
  std::optional<Correspondences> features_;
  Hypothesis chosen_;
  RemapTables tables_;
  StereoPair pair_;  ///< It is corrected, with its disparities along the rows.
  Rig rig_;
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
