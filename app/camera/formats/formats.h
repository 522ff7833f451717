// One reader for each family of calibration files. They leave lengths in the file's own unit.
#pragma once

#include "app/camera/calibration.h"
#include "app/camera/fields.h"

namespace vergence {

using FieldFiles = std::vector<Fields>;

struct CalibrationFormat {
  std::string_view name;
  size_t fewest_files;
  size_t most_files;
  std::optional<double> metres_per_unit;  ///< Empty where the format does not say.
  /// By any one of several keys, so that a file which lacks another is still told so.
  bool (*recognises)(const Fields& file);
  Calibration (*read)(const FieldFiles& files, const CalibrationOptions& options);
};

extern const CalibrationFormat kCityscapesCalibration;
extern const CalibrationFormat kEurocCalibration;
extern const CalibrationFormat kKalibrCalibration;
extern const CalibrationFormat kKittiCalibration;
extern const CalibrationFormat kMiddleburyCalibration;
extern const CalibrationFormat kOpenCvCalibration;
extern const CalibrationFormat kRosCalibration;
extern const CalibrationFormat kZedCalibration;

/// Null if the file is of none.
const CalibrationFormat* calibration_format_of(const Fields& file);

/// Throws Error unless the matrix, which came from `key`, is [fx s cx; 0 fy cy; 0 0 1].
cv::Matx33d checked_camera(const Fields& file, const std::string& key, const cv::Matx33d& matrix);
/// Throws Error unless the matrix, which came from `key`, is a rotation.
cv::Matx33d checked_rotation(const Fields& file, const std::string& key, const cv::Matx33d& matrix);

cv::Matx33d read_camera(const Fields& file, const std::string& key);
/// A rectified camera's 3×4 matrix.
cv::Matx34d read_projection(const Fields& file, const std::string& key);
/// A 4×4 rotation and translation.
cv::Matx44d read_pose(const Fields& file, const std::string& key);

/// `model_key` names the distortion model; without it in the file, that is OpenCV's usual one.
Lens read_lens(const Fields& file, const cv::Matx33d& matrix, const std::string& model_key,
               const std::string& terms_key);
/// A camera as Kalibr and EuRoC describe it, whose keys begin with `prefix`.
Lens read_kalibr_lens(const Fields& file, const std::string& prefix, const std::string& terms_name);

/// Throws Error unless both cameras are for one size.
cv::Size shared_size(const Fields& file, cv::Size left, cv::Size right);

Geometry geometry_of(const cv::Matx34d& left, const cv::Matx34d& right);
/// The baseline is negative if the right camera is on the left.
Calibration calibration_of(const RawRig& rig);
Calibration calibration_of(const Lens& left, const Lens& right, const cv::Matx44d& left_to_right);

}  // namespace vergence
