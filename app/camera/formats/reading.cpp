// These are the checks and conversions that the readers of all formats share.
#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"
#include "app/camera/formats/parts.h"
#include "app/core/words.h"
#include "gpu/runtime/error.h"

namespace vergence {

std::vector<Path> paths_of(const FieldFiles& files) {
  std::vector<Path> paths;
  std::ranges::transform(files, std::back_inserter(paths), &Fields::path);
  return paths;
}

void refuse_files(const std::vector<Path>& files, const std::string& cause, const Remedies& remedies) {
  const std::string others = files.size() > 2    ? fmt::format(" and {} more files", files.size() - 1)
                             : files.size() == 2 ? " and " + in_quotes(files.back())
                                                 : "";
  throw Error(fmt::format("Cannot use {}{}: {}.", in_quotes(files.front()), others, cause), remedies);
}

std::optional<LensModel> lens_model_named(const std::string& name) {
  constexpr std::array kUnsupported = {"omni", "mei",  "ds",  "double_sphere",
                                       "ucm",  "eucm", "fov", "scaramuzza"};
  if (std::ranges::count(kUnsupported, case_folded(name)) > 0) return LensModel::Unsupported;
  if (mentions(name, {"fisheye", "equi", "kannala", "kb4"})) return LensModel::Fisheye;
  if (mentions(name, {"plumb", "rational", "radtan", "radial", "brown", "pinhole", "none"}))
    return LensModel::Pinhole;
  return {};
}

void refuse_lens_model(const Fields& file, const std::string& name) {
  file.fail(
      fmt::format("the lens model '{}' is not supported; calibrate as a pinhole with radial-tangential or "
                  "equidistant distortion",
                  name.substr(0, 40)));
}

bool is_distortion_count(size_t count) {
  return count == 4 || count == 5 || count == 8 || count == 12 || count == 14;
}

void refuse_distortion_count(const Fields& file, const std::string& key, size_t count) {
  file.fail(fmt::format("'{}' must have 4, 5, 8, 12 or 14 numbers, but has {}", key, count));
}

std::vector<double> read_distortion(const Fields& file, const std::string& key) {
  std::vector<double> terms = file.numbers(key);
  if (!terms.empty() && !is_distortion_count(terms.size())) refuse_distortion_count(file, key, terms.size());
  return terms;
}

std::optional<double> metres_per_unit_named(const std::string& name) {
  const std::string word = case_folded(name);
  if (word == "mm" || word.starts_with("millimet")) return 0.001;
  if (word == "cm" || word.starts_with("centimet")) return 0.01;
  if (word == "m" || word.starts_with("meter") || word.starts_with("metre")) return 1;
  return {};
}

bool is_rotation(const cv::Matx33d& matrix) {
  constexpr double kRoundingError = 0.01;
  return cv::norm(matrix * matrix.t() - cv::Matx33d::eye()) < kRoundingError && cv::determinant(matrix) > 0;
}

cv::Matx33d checked_camera(const Fields& file, const std::string& key, const cv::Matx33d& matrix) {
  if (matrix(0, 0) <= 0 || matrix(1, 1) <= 0)
    file.fail(fmt::format("the focal length in '{}' must be above 0", key));
  if (cv::norm(matrix.row(2) - cv::Matx13d(0, 0, 1)) > 1e-6)
    file.fail(
        fmt::format("'{}' is not a camera matrix, whose last row begins 0 0 1; it may be transposed", key));
  return matrix;
}

cv::Matx33d read_camera(const Fields& file, const std::string& key) {
  return checked_camera(file, key, file.matrix<3, 3>(key));
}

cv::Matx33d read_rotation(const Fields& file, const std::string& key) {
  const cv::Matx33d matrix = file.matrix<3, 3>(key);
  if (!is_rotation(matrix))
    file.fail(fmt::format("'{}' does not hold a rotation; export the calibration again", key));
  return matrix;
}

cv::Matx33d scaling_between(cv::Size2d from, cv::Size2d to) {
  const double across = to.width / from.width;
  const double down = to.height / from.height;
  // Resizing keeps the image's edges in place, which are half a pixel beyond the first pixel's centre.
  return {across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1};
}

/// Each side may have been rounded to a whole pixel of the smaller images.
bool is_plain_rescaling(cv::Size from, cv::Size to) {
  const double scale = static_cast<double>(to.width) / from.width;
  const double rounding = std::max(1.0, scale) * (1 + static_cast<double>(from.height) / from.width);
  return std::abs(from.height * scale - to.height) < rounding;
}

void rescale_rectified_camera(CalibrationReading& reading, const cv::Matx33d& scaling) {
  if (reading.geometry) {
    Geometry& geometry = *reading.geometry;
    const cv::Vec3d centre = scaling * cv::Vec3d(geometry.cx, geometry.cy, 1);
    geometry.focal_px *= scaling(0, 0);
    geometry.aspect *= scaling(1, 1) / scaling(0, 0);
    geometry.doffs *= geometry.is_vertical ? scaling(1, 1) : scaling(0, 0);
    geometry.cx = centre[0];
    geometry.cy = centre[1];
  }
  if (!reading.rig) return;
  for (Lens* lens : {&reading.rig->left, &reading.rig->right}) {
    if (lens->rectification) lens->rectification->matrix = scaling * lens->rectification->matrix;
  }
}

void set_sizes(Calibration& calibration, cv::Size first, cv::Size second) {
  calibration.size = first;
  calibration.has_two_sizes = calibration.rig && first != second;
  for (CalibrationReading* reading : calibration.readings()) {
    if (reading->rig)
      reading->rig->right.matrix = scaling_between(second, first) * reading->rig->right.matrix;
  }
}

Geometry geometry_of(const cv::Matx33d& camera, double baseline, double doffs) {
  return {camera(0, 0), baseline, doffs, camera(0, 2), camera(1, 2), camera(1, 1) / camera(0, 0)};
}

Geometry geometry_of(const cv::Matx34d& left, const cv::Matx34d& right) {
  const cv::Matx34d step = right - left;
  const int axis = std::abs(step(1, 3)) > std::abs(step(0, 3)) ? 1 : 0;
  Geometry geometry =
      geometry_of(left.get_minor<3, 3>(0, 0), -step(axis, 3) / left(axis, axis), step(axis, 2));
  geometry.is_vertical = axis == 1;
  return geometry;
}

cv::Matx44d pose_from(const cv::Matx33d& rotation, const cv::Vec3d& translation) {
  cv::Matx44d pose = cv::Matx44d::eye();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) pose(row, column) = rotation(row, column);
    pose(row, 3) = translation[row];
  }
  return pose;
}

RawRig rig_of(const Lens& left, const Lens& right, const cv::Matx44d& left_to_right) {
  return {left,
          right,
          left_to_right.get_minor<3, 3>(0, 0),
          {left_to_right(0, 3), left_to_right(1, 3), left_to_right(2, 3)}};
}

void invert_pose(RawRig& rig) {
  rig.rotation = rig.rotation.t();
  rig.translation = -(rig.rotation * rig.translation);
}

void set_rig(CalibrationReading& reading, const RawRig& rig) {
  reading.rig = rig;
  reading.states_rectified_camera &= reading.geometry.has_value();
  Geometry geometry =
      reading.states_rectified_camera ? reading.geometry.value() : geometry_of(rig.left.matrix, 0);
  geometry.is_vertical = rig.is_vertical();
  geometry.baseline_m = std::copysign(cv::norm(rig.translation), -rig.translation[rig.is_vertical() ? 1 : 0]);
  reading.geometry = geometry;
}

cv::Point2d principal_point_of(const Calibration& calibration) {
  if (calibration.rig) {
    const cv::Matx33d mean = (calibration.rig->left.matrix + calibration.rig->right.matrix) * 0.5;
    return {mean(0, 2), mean(1, 2)};
  }
  const Geometry geometry = calibration.geometry.value_or(Geometry{});
  const double half = geometry.doffs / 2;
  return geometry.is_vertical ? cv::Point2d(geometry.cx, geometry.cy + half)
                              : cv::Point2d(geometry.cx + half, geometry.cy);
}

}  // namespace vergence
