#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/core/geometry.h"
#include "app/io/files.h"

namespace vergence {

/// The rotation and the new camera matrix that rectify one view (R1 and P1 in OpenCV).
struct ViewRectification {
  cv::Matx33d rotation;
  cv::Matx33d matrix;
};

struct Lens {
  cv::Matx33d matrix;
  std::vector<double> distortion;  ///< The terms are in OpenCV's order.
  bool is_fisheye = false;
  std::optional<ViewRectification> rectification{};  ///< The file's own, if it has one.
};

/// Two cameras before rectification. A point p of the left one is rotation × p + translation in the right.
struct RawRig {
  Lens left;
  Lens right;
  cv::Matx33d rotation;
  cv::Vec3d translation;

  bool is_vertical() const { return std::abs(translation[1]) > std::abs(translation[0]); }
};

/// For each pixel of the rectified views, its position in the raw ones.
struct RemapTables {
  cv::Mat2f left;
  cv::Mat2f right;
};

struct Calibration {
  std::string format;  ///< Such as "KITTI" or "ZED".
  std::vector<Path> files;

  /// The rectified camera. If a rig's file does not state one, this describes the raw left camera. Only
  /// remap tables can come without it.
  std::optional<Geometry> geometry;
  bool states_rectified_camera = true;

  /// A calibration of raw views has either a rig or tables.
  std::optional<RawRig> rig;
  std::optional<RemapTables> tables;
  /// Some files can be read in several ways, as when four distortion terms have no model's name. `rig` is
  /// then the likeliest reading, and `guess` is a notice for when no pair's rows settle the matter.
  std::vector<RawRig> other_readings;
  std::string guess;

  std::optional<cv::Size> size;    ///< The size of the images that it describes, if that is known.
  std::optional<int> disparities;  ///< Middlebury's ndisp.

  std::optional<double>
      stated_unit;           ///< The file's unit of length in metres, if it or its format states one.
  bool is_in_metres = true;  ///< If not, the unit is unknown, and lengths are the file's bare numbers.
  std::vector<std::string> notices;

  bool is_for_raw_views() const { return rig || tables; }
};

struct CalibrationOptions {
  std::optional<cv::Size> size{};  ///< The views' size picks a camera mode, and scales for resized images.
  bool grey_cameras = false;       ///< Takes KITTI's cameras 0 and 1 instead of 2 and 3.
  std::optional<double> metres_per_unit{};  ///< The user's unit wins over the file's.
  bool views_share_a_frame = false;         ///< Such views may be squeezed to half their width or height.
};

/// Reads the files of one calibration, or a folder of them. Throws Error, naming the file and the cause.
Calibration read_calibration(const std::vector<Path>& files, const CalibrationOptions& options = {});

/// Lists the calibration files on the highest level of the folder that has any. They are sorted by name,
/// which puts left before right and cam0 before cam1.
std::vector<Path> calibrations_under(const Path& folder);

/// Finds the files of the calibration in a folder of views, or in a subfolder with a name such as "calib".
/// If they make up no calibration, or several, it returns their folder, so that reading it tells the user
/// why. It never throws.
std::vector<Path> find_calibration(const Path& folder);

/// Tells calibrations and their parts from other files, such as those dropped on the window.
bool looks_like_calibration(const Path& file);

}  // namespace vergence
