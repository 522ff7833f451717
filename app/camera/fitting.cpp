#include "app/camera/fitting.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/image_size.h"

namespace vergence {
namespace {

constexpr double kShortestUsualBaseline = 0.002;
constexpr double kLongestUsualBaseline = 10;

void check_baseline(const Calibration& calibration, const Geometry& geometry) {
  const double baseline = geometry.baseline_m;
  if (baseline == 0 || !std::isfinite(baseline)) {
    refuse_files(calibration.files,
                 "there is no baseline between the cameras; give the calibration of two cameras that were "
                 "calibrated together");
  }
  if (calibration.rig && std::abs(calibration.rig->translation[2]) > std::abs(baseline) * std::sqrt(0.5))
    refuse_files(calibration.files,
                 "one camera is behind the other, and they must be side by side or one above the other");
}

void rescale_reading(CalibrationReading& reading, cv::Size from, cv::Size to) {
  const cv::Matx33d scaling = scaling_between(from, to);
  rescale_rectified_camera(reading, scaling);
  if (reading.rig) {
    for (Lens* lens : {&reading.rig->left, &reading.rig->right}) lens->matrix = scaling * lens->matrix;
  }
  if (!reading.tables) return;
  for (cv::Mat2f* table : {&reading.tables->left, &reading.tables->right}) {
    cv::Mat2f resized;
    cv::resize(*table, resized, to);
    cv::transform(resized, resized, scaling.get_minor<2, 3>(0, 0));
    *table = resized;
  }
}

/// All that a file without a size tells about it is that the principal point is near the middle. This returns
/// the size that the calibration is for. Images that may have been resized by an unknown factor get no
/// metres.
cv::Size size_by_principal_point(Calibration& calibration, cv::Size size, bool views_share_a_frame) {
  const cv::Point2d twice = 2 * principal_point_of(calibration);
  const double across = (twice.x + 1) / size.width;
  const double down = (twice.y + 1) / size.height;
  const auto is_within = [](double ratio, double limit) { return ratio < limit && ratio > 1 / limit; };
  if (views_share_a_frame && is_within(across / 2, 1.15) && is_within(down, 1.15))
    return {2 * size.width, size.height};
  if (views_share_a_frame && is_within(across, 1.15) && is_within(down / 2, 1.15))
    return {size.width, 2 * size.height};
  // Resizing moves both coordinates the same way, whereas a lens is off centre at random. A point that is the
  // exact middle of another size is no accident. Rectifying moves the point further, and cutting rows off a
  // rectified view does no harm to its depths.
  const bool is_exact_middle = twice == cv::Point2d(cv::Point(twice)) && is_within(across / down, 1.002);
  const double least_resizing = is_exact_middle ? 1.01 : 1.07;
  const bool is_resized =
      std::min(across, down) > least_resizing || std::max(across, down) < 1 / least_resizing;
  const bool is_near_middle = calibration.rig ? is_within(across, 1.25) && is_within(down, 1.25)
                                              : is_within(across, 1.4) && down > 0 && down < 2;
  if (is_near_middle && !is_resized) return size;
  const std::string doubt = fmt::format(
      "states no image size, its principal point suits images of about {:.0f}×{:.0f}, and these are {}; add "
      "the "
      "calibrated size to it under the keys 'image_width' and 'image_height'",
      twice.x, twice.y, size_text(size));
  if (!is_near_middle || !calibration.rig) refuse_files(calibration.files, "it " + doubt);
  // The rows of raw views can rule out a resizing, but cannot measure it.
  calibration.add_readings("The calibration " + doubt + ".", false, [&](CalibrationReading& reading) {
    rescale_reading(reading, cv::Size2d(size) * ((across + down) / 2), size);
    reading.geometry.reset();
  });
  return size;
}

}  // namespace

void fit_to_metres(Calibration& calibration, std::optional<double> given_unit) {
  if (!calibration.geometry) return;
  check_baseline(calibration, *calibration.geometry);
  const std::optional<double> unit = given_unit ? given_unit : calibration.stated_unit;
  for (CalibrationReading* reading : calibration.readings()) {
    reading->geometry.value().baseline_m *= unit.value_or(1);
    if (reading->rig) reading->rig->translation *= unit.value_or(1);
  }
  const double baseline = calibration.geometry->baseline_m;
  const bool is_usual = baseline >= kShortestUsualBaseline && baseline <= kLongestUsualBaseline;
  if (!unit) {
    // A chessboard's squares are often given in centimetres or millimetres, or just counted.
    calibration.is_in_metres = baseline < 1;
    if (!calibration.is_in_metres) return;
    calibration.notices.push_back(
        {"unit_assumed",
         fmt::format("The baseline's unit is not stated in {}, so it is taken as {:g} m.",
                     in_quotes(calibration.files.front()), baseline),
         Severity::Info,
         {{"baseline-unit", {}, "for another"}}});
  } else if (!is_usual) {
    const Remedies units = missing_unit(baseline).remedies;
    if (!given_unit)
      refuse_files(calibration.files, fmt::format("a baseline of {:g} m is unlikely", baseline), units);
    calibration.notices.push_back({"unusual_baseline",
                                   fmt::format("A baseline of {:g} m is unusual.", baseline),
                                   Severity::Warning, units});
  }
}

void fit_to_size(Calibration& calibration, cv::Size size, bool views_share_a_frame) {
  const cv::Size stated =
      calibration.size ? *calibration.size : size_by_principal_point(calibration, size, views_share_a_frame);
  if (stated == size) return;
  const bool is_squeezed =
      views_share_a_frame && (is_plain_rescaling(stated, {2 * size.width, size.height}) ||
                              is_plain_rescaling(stated, {size.width, 2 * size.height}));
  if (!is_squeezed && !is_plain_rescaling(stated, size)) {
    refuse_files(
        calibration.files,
        fmt::format("the calibrated size is {}, and images of {} are no plain rescaling of that; use "
                    "uncropped images, or their own calibration",
                    size_text(stated), size_text(size)));
  }
  for (CalibrationReading* reading : calibration.readings()) rescale_reading(*reading, stated, size);
  if (calibration.disparities)
    calibration.disparities =
        cvCeil(std::min(1e6, 1.0 * *calibration.disparities * size.width / stated.width));
  calibration.rms_px *= 1.0 * size.width / stated.width;
  calibration.size = size;
  calibration.notices.push_back(
      {"calibration_scaled",
       fmt::format("The calibration was scaled from {} to {}.", size_text(stated), size_text(size))});
}

}  // namespace vergence
