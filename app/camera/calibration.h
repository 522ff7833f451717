#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/camera/fields.h"
#include "app/core/finding.h"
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

/// One way to read a calibration. Its left camera is the one that really is on the left, or above.
struct CalibrationReading {
  /// The rectified camera. If a rig's file does not state one, this describes the raw left camera. Without
  /// it, the reading gives no metres.
  std::optional<Geometry> geometry;
  bool states_rectified_camera = true;
  /// A calibration of raw views has either a rig or tables.
  std::optional<RawRig> rig{};
  std::optional<RemapTables> tables{};
  bool is_exchanged = false;  ///< The file's first camera is the right one.
  bool is_unlikely = false;   ///< It goes against the format, and so takes clear evidence.
  std::string doubt{};        ///< The question that sets it apart from the likeliest reading, as a sentence.

  bool is_for_raw_views() const { return rig || tables; }
};

/// The likeliest reading of some files, and all the others that the pictures may choose instead.
struct Calibration : CalibrationReading {
  std::vector<CalibrationReading> other_readings;
  std::string format;  ///< Such as "KITTI" or "ZED".
  std::vector<Path> files;
  std::optional<cv::Size> size;    ///< The size of the images that it describes, if that is known.
  bool has_two_sizes = false;      ///< The second camera has another, and is described as if resized to this.
  std::optional<int> disparities;  ///< Middlebury's ndisp.
  std::optional<double> stated_unit;  ///< The unit of length in metres, if the file or its format states one.
  bool is_in_metres = true;  ///< If not, the unit is unknown, and lengths are the file's bare numbers.
  double rms_px = 0;         ///< The reprojection error that the file states, if it does.
  Findings notices;

  /// All of them, the likeliest first.
  std::vector<CalibrationReading*> readings();
  /// Adds a changed copy of each reading.
  void add_readings(const std::string& question, bool are_unlikely,
                    const std::function<void(CalibrationReading&)>& change);
};

struct CalibrationOptions {
  std::optional<cv::Size> size{};  ///< The views' size picks a camera mode, and scales for resized images.
  bool grey_cameras = false;       ///< Takes KITTI's cameras 0 and 1 instead of 2 and 3.
  std::optional<double> metres_per_unit{};  ///< The user's unit wins over the file's.
  bool views_share_a_frame = false;         ///< Such views may be squeezed to half their width or height.
};

/// Reads the files of one calibration, or a folder of them. Throws Error, naming the file and the cause.
Calibration read_calibration(const std::vector<Path>& files, const CalibrationOptions& options = {});
Calibration read_calibration_fields(const FieldFiles& files, const CalibrationOptions& options);

/// What the files leave open without any pictures: the unit, or which reading holds.
Findings open_questions(const Calibration& calibration);

/// Says that a baseline has no unit.
Finding missing_unit(double baseline);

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
