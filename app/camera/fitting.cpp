#include "app/camera/fitting.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/image_size.h"

namespace vergence {
namespace {

constexpr double kShortestUsualBaseline = 0.002;
constexpr double kLongestUsualBaseline = 10;

/// Returns every reading of the calibration's rig.
std::vector<RawRig*> rigs_of(Calibration& calibration) {
  std::vector<RawRig*> rigs;
  if (calibration.rig) rigs.push_back(&*calibration.rig);
  for (RawRig& rig : calibration.other_readings) rigs.push_back(&rig);
  return rigs;
}

void check_camera_order(const Calibration& calibration, const Geometry& geometry) {
  const double baseline = geometry.baseline_m;
  if (baseline == 0 || !std::isfinite(baseline)) {
    refuse_files(calibration.files,
                 "there is no baseline between the cameras; give the calibration of two cameras that were "
                 "calibrated together");
  }
  if (calibration.rig && std::abs(calibration.rig->translation[2]) > std::abs(baseline) * std::sqrt(0.5))
    refuse_files(calibration.files,
                 "one camera is behind the other, and they must be side by side or one above the other");
  if (baseline > 0) return;
  const bool has_file_per_camera =
      calibration.files.size() == 2 && (calibration.format == "ROS" || calibration.format == "EuRoC");
  if (has_file_per_camera) {
    refuse_files(calibration.files,
                 "the baseline is negative, so the files are in swapped order; give the left camera's first");
  }
  refuse_files(
      calibration.files,
      fmt::format(
          "the baseline is negative ({:g}), which puts the second camera {} the first; if the cameras were "
          "exchanged, calibrate again with the {} one first, and otherwise correct the sign in the file "
          "(OpenCV's T is negative along the baseline)",
          baseline, geometry.is_vertical ? "above" : "to the left of",
          geometry.is_vertical ? "upper" : "left"));
}

/// All that a file without a size tells about it is that the principal point is near the middle. This returns
/// the size that the calibration is for, and refuses images that may have been resized by an unknown factor.
cv::Size size_by_principal_point(const Calibration& calibration, cv::Size size, bool views_share_a_frame) {
  const cv::Point2d point = principal_point_of(calibration);
  const double across = (2 * point.x + 1) / size.width;
  const double down = (2 * point.y + 1) / size.height;
  const auto is_within = [](double ratio, double limit) { return ratio < limit && ratio > 1 / limit; };
  if (views_share_a_frame && is_within(across / 2, 1.15) && is_within(down, 1.15))
    return {2 * size.width, size.height};
  if (views_share_a_frame && is_within(across, 1.15) && is_within(down / 2, 1.15))
    return {size.width, 2 * size.height};

  // Resizing moves both coordinates the same way, whereas a lens is off centre at random. Rectifying moves
  // the point further, and cutting rows off a rectified view does no harm to its depths.
  constexpr double kLeastResizing = 1.07;
  const bool is_resized =
      std::min(across, down) > kLeastResizing || std::max(across, down) < 1 / kLeastResizing;
  const bool is_near_middle = calibration.rig ? is_within(across, 1.25) && is_within(down, 1.25)
                                              : is_within(across, 1.4) && down > 0 && down < 2;
  if (is_near_middle && !is_resized) return size;
  refuse_files(calibration.files,
               fmt::format("it states no image size, its principal point suits images of about "
                           "{:.0f}×{:.0f}, and these are {}; "
                           "add the calibrated size to it under the keys 'image_width' and 'image_height'",
                           2 * point.x, 2 * point.y, size_text(size)));
}

/// Each side may have been rounded to a whole pixel of the smaller images.
bool is_plain_rescaling(cv::Size from, cv::Size to) {
  const double scale = static_cast<double>(to.width) / from.width;
  const double rounding = std::max(1.0, scale) * (1 + static_cast<double>(from.height) / from.width);
  return std::abs(from.height * scale - to.height) < rounding;
}

void rescale_calibration(Calibration& calibration, cv::Size from, cv::Size to) {
  const double across = static_cast<double>(to.width) / from.width;
  const double down = static_cast<double>(to.height) / from.height;
  // Resizing keeps the image's edges in place, which are half a pixel beyond the first pixel's centre.
  const cv::Matx33d scaling(across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1);
  if (calibration.geometry) {
    Geometry& geometry = *calibration.geometry;
    const cv::Vec3d centre = scaling * cv::Vec3d(geometry.cx, geometry.cy, 1);
    geometry.focal_px *= across;
    geometry.aspect *= down / across;
    geometry.doffs *= geometry.is_vertical ? down : across;
    geometry.cx = centre[0];
    geometry.cy = centre[1];
  }
  if (calibration.disparities)
    calibration.disparities = cvCeil(std::min(*calibration.disparities * across, 1e6));
  for (RawRig* rig : rigs_of(calibration)) {
    for (Lens* lens : {&rig->left, &rig->right}) {
      lens->matrix = scaling * lens->matrix;
      if (lens->rectification) lens->rectification->matrix = scaling * lens->rectification->matrix;
    }
  }
  if (!calibration.tables) return;
  for (cv::Mat2f* table : {&calibration.tables->left, &calibration.tables->right}) {
    cv::Mat2f resized;
    cv::resize(*table, resized, to);
    cv::transform(resized, resized, scaling.get_minor<2, 3>(0, 0));
    *table = resized;
  }
}

}  // namespace

void fit_to_metres(Calibration& calibration, std::optional<double> given_unit) {
  if (!calibration.geometry) return;
  check_camera_order(calibration, *calibration.geometry);
  const std::optional<double> unit = given_unit ? given_unit : calibration.stated_unit;
  double& baseline = calibration.geometry->baseline_m;
  baseline *= unit.value_or(1);
  for (RawRig* rig : rigs_of(calibration)) rig->translation *= unit.value_or(1);

  const bool is_usual = baseline >= kShortestUsualBaseline && baseline <= kLongestUsualBaseline;
  if (!unit) {
    // A chessboard's squares are often given in centimetres or millimetres, or just counted.
    calibration.is_in_metres = baseline < 1;
    if (!calibration.is_in_metres) return;
    calibration.notices.push_back(fmt::format(
        "The baseline's unit is not stated in {}, so it is taken as {:g} m; --baseline-unit gives another.",
        in_quotes(calibration.files.front()), baseline));
  } else if (!is_usual && given_unit) {
    calibration.notices.push_back(
        fmt::format("A baseline of {:g} m is unusual; check --baseline-unit.", baseline));
  } else if (!is_usual) {
    refuse_files(
        calibration.files,
        fmt::format("a baseline of {:g} m is unlikely; give its unit with --baseline-unit m, cm or mm",
                    baseline));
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
  rescale_calibration(calibration, stated, size);
  calibration.size = size;
  calibration.notices.push_back(
      fmt::format("The calibration was scaled from {} to {}.", size_text(stated), size_text(size)));
}

}  // namespace vergence
