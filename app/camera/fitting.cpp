#include "app/camera/fitting.h"

#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr double kShortestUsualBaseline = 0.002;
constexpr double kLongestUsualBaseline = 10;

std::string calibration_files_text(const Calibration& calibration) {
  const std::vector<Path>& files = calibration.files;
  return in_quotes(files.front()) + (files.size() > 1 ? " and " + in_quotes(files.back()) : "");
}

[[noreturn]] void refuse_calibration(const Calibration& calibration, const std::string& cause) {
  throw Error("Cannot use " + calibration_files_text(calibration) + ": " + cause + ".");
}

std::string baseline_text(double length) {
  return number_text(std::round(length * 1e6) / 1e6);
}

void check_camera_order(const Calibration& calibration) {
  const double baseline = calibration.geometry.baseline_m;
  if (baseline == 0 || !std::isfinite(baseline)) {
    refuse_calibration(calibration,
                       "there is no baseline between the cameras; give the calibration of a stereo pair");
  }
  if (calibration.rig) {
    const cv::Vec3d& step = calibration.rig->translation;
    if (std::abs(step[0]) < std::hypot(step[1], step[2])) {
      refuse_calibration(calibration,
                         "one camera is above or behind the other, and they must be side by side");
    }
  }
  if (baseline > 0) return;
  const bool has_file_per_camera = calibration.files.size() == 2 && calibration.states_unit;
  refuse_calibration(
      calibration,
      has_file_per_camera
          ? "the baseline is negative, so the files are in swapped order; give the left camera's first"
          : "the baseline is negative (" + baseline_text(baseline) +
                "), so left and right are swapped; correct that in the file, since --baseline-unit changes "
                "only the scale");
}

/// All that a file without a size tells about it is that the principal point is near the middle.
void check_principal_point(const Calibration& calibration, cv::Size size) {
  const cv::Point2d point =
      calibration.rig ? cv::Point2d(calibration.rig->left.matrix(0, 2), calibration.rig->left.matrix(1, 2))
                      : cv::Point2d(calibration.geometry.cx, calibration.geometry.cy);
  const double across = std::abs(point.x / size.width - 0.5);
  const double down = std::abs(point.y / size.height - 0.5);
  if (std::max(across, down) < 0.5 && std::min(across, down) < 0.15) return;
  refuse_calibration(calibration, "the principal point suits images of about " + fixed_text(2 * point.x, 0) +
                                      "×" + fixed_text(2 * point.y, 0) + ", and these are " +
                                      size_text(size) +
                                      "; use images of the calibrated size, or give --focal and --baseline");
}

}  // namespace

void fit_to_metres(Calibration& calibration, std::optional<double> format_unit,
                   std::optional<double> given_unit) {
  calibration.states_unit = format_unit.has_value();
  check_camera_order(calibration);
  const double unit = given_unit.value_or(format_unit.value_or(1));
  double& baseline = calibration.geometry.baseline_m;
  baseline *= unit;
  if (calibration.rig) calibration.rig->translation *= unit;

  const bool is_usual = baseline >= kShortestUsualBaseline && baseline <= kLongestUsualBaseline;
  const std::string metres = baseline_text(baseline) + " m";
  const std::string advice = "give its unit with --baseline-unit m, cm or mm";
  if (!format_unit && !given_unit) {
    calibration.notices.push_back("The baseline's unit is not stated in " +
                                  calibration_files_text(calibration) + ", so it is taken as " + metres +
                                  (is_usual ? "; if that is wrong, " : ", which is unlikely; ") + advice +
                                  ".");
  } else if (!is_usual && given_unit) {
    calibration.notices.push_back("A baseline of " + metres + " is unusual; check --baseline-unit.");
  } else if (!is_usual) {
    refuse_calibration(calibration, "a baseline of " + metres + " is unlikely; " + advice);
  }
}

void fit_to_size(Calibration& calibration, cv::Size size) {
  if (!calibration.size) return check_principal_point(calibration, size);
  const cv::Size stated = *calibration.size;
  if (stated == size) return;
  const double across = static_cast<double>(size.width) / stated.width;
  const double down = static_cast<double>(size.height) / stated.height;
  // Each side may have been rounded to a whole pixel of the smaller images.
  const double rounding = std::max(1.0, across) * (1 + static_cast<double>(stated.height) / stated.width);
  if (std::abs(stated.height * across - size.height) >= rounding) {
    refuse_calibration(calibration,
                       "the calibrated size is " + size_text(stated) + ", and images of " + size_text(size) +
                           " are no plain rescaling of that; use uncropped images, or their own calibration");
  }

  // Resizing keeps the image's edges in place, which are half a pixel beyond the first pixel's centre.
  const cv::Matx33d scaling(across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1);
  Geometry& geometry = calibration.geometry;
  const cv::Vec3d centre = scaling * cv::Vec3d(geometry.cx, geometry.cy, 1);
  geometry = {geometry.focal_px * across, geometry.baseline_m, geometry.doffs * across, centre[0], centre[1]};
  if (calibration.disparities) calibration.disparities = cvCeil(*calibration.disparities * across);
  if (calibration.rig) {
    for (Lens* lens : {&calibration.rig->left, &calibration.rig->right}) {
      lens->matrix = scaling * lens->matrix;
      if (lens->rectification) lens->rectification->matrix = scaling * lens->rectification->matrix;
    }
  }
  calibration.size = size;
  calibration.notices.push_back("The calibration was scaled from " + size_text(stated) + " to " +
                                size_text(size) + ".");
}

}  // namespace vergence
