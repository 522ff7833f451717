#pragma once

#include <opencv2/core/matx.hpp>
#include <opencv2/core/types.hpp>
#include <optional>

#include "app/core/geometry.h"
#include "app/io/files.h"

namespace vergence {

/// The rotation and the new camera matrix that rectify one view (R1 and P1 in OpenCV).
struct StatedRectification {
  cv::Matx33d rotation;
  cv::Matx33d matrix;
};

struct Lens {
  cv::Matx33d matrix;
  std::vector<double> distortion;  ///< The terms are in OpenCV's order.
  bool is_fisheye = false;
  std::optional<StatedRectification> rectification{};
};

/// Two cameras before rectification. A point p of the left one is rotation × p + translation in the right.
struct RawRig {
  Lens left;
  Lens right;
  cv::Matx33d rotation;
  cv::Vec3d translation;  ///< In metres.
};

struct Calibration {
  std::string format;  ///< "KITTI", "ZED"…
  std::vector<Path> files;
  Geometry geometry;               ///< With a rig: the file's rectified camera, or else the left lens's own.
  std::optional<RawRig> rig;       ///< Only where the images are raw.
  std::optional<cv::Size> size;    ///< Of the images that it describes, if known.
  std::optional<int> disparities;  ///< Middlebury's ndisp.
  bool states_unit = true;         ///< If not, and none was given, the baseline is the file's bare number.
  std::vector<std::string> notices;
};

struct CalibrationOptions {
  std::optional<cv::Size> size{};  ///< Of the images: picks a ZED section, and scales for resized images.
  bool grey_cameras = false;       ///< KITTI's cameras 0 and 1, and not 2 and 3.
  std::optional<double> metres_per_unit{};  ///< From --baseline-unit.
};

/// Reads one file, the two of one rig, or a folder of those. Throws Error, naming the file and the cause.
Calibration read_calibration(const std::vector<Path>& files, const CalibrationOptions& options = {});

/// Lists the calibration files on the highest level of the folder that has any. They are sorted by name,
/// which puts left before right and cam0 before cam1.
std::vector<Path> calibrations_under(const Path& folder);

/// Tells calibrations from other files, such as those dropped on the window.
bool looks_like_calibration(const Path& file);

}  // namespace vergence
