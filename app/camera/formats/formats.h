// Each family of calibration files has a reader, which leaves lengths in the file's own unit.
#pragma once

#include "app/camera/calibration.h"
#include "app/camera/fields.h"

namespace vergence {

struct CalibrationFormat {
  std::string_view name;
  size_t most_files;
  std::optional<double> metres_per_unit;  ///< It is empty where the format does not say.
  bool (*recognises)(const Fields& file);
  Calibration (*read)(const FieldFiles& files, const CalibrationOptions& options);
};

/// Returns the first format that recognises one of the files. The last takes any file, and reads it by shape.
const CalibrationFormat& calibration_format_of(const FieldFiles& files);
bool is_named_format(const CalibrationFormat& format);

Calibration read_by_shape(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_cityscapes(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_euroc(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_foundation_stereo(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_kalibr(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_kitti(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_middlebury(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_oak(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_ros(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_vins(const FieldFiles& files, const CalibrationOptions& options);
Calibration read_zed(const FieldFiles& files, const CalibrationOptions& options);

bool is_kitti_calibration(const Fields& file);
bool is_zed_calibration(const Fields& file);

// The readers share what follows.

class Parts;
/// Returns the tables of both cameras, or nothing if the files lack some.
std::optional<RemapTables> read_remap_tables(const Parts& parts);

std::vector<Path> paths_of(const FieldFiles& files);
/// Throws "Cannot use 'a' and 'b': cause."
[[noreturn]] void refuse_files(const std::vector<Path>& files, const std::string& cause,
                               const Remedies& remedies = {});

enum class LensModel { Pinhole, Fisheye, Unsupported };
/// Returns nothing for a word that names no lens model.
std::optional<LensModel> lens_model_named(const std::string& name);
[[noreturn]] void refuse_lens_model(const Fields& file, const std::string& name);

bool is_distortion_count(size_t count);
[[noreturn]] void refuse_distortion_count(const Fields& file, const std::string& key, size_t count);
std::vector<double> read_distortion(const Fields& file, const std::string& key);

/// Understands "m", "cm", "mm" and their full names.
std::optional<double> metres_per_unit_named(const std::string& name);

bool is_rotation(const cv::Matx33d& matrix);
/// Throws Error unless the matrix, which came from `key`, is [fx s cx; 0 fy cy; 0 0 1].
cv::Matx33d checked_camera(const Fields& file, const std::string& key, const cv::Matx33d& matrix);
cv::Matx33d read_camera(const Fields& file, const std::string& key);
cv::Matx33d read_rotation(const Fields& file, const std::string& key);

/// Takes pixels of one size to those of a resized image.
cv::Matx33d scaling_between(cv::Size2d from, cv::Size2d to);
bool is_plain_rescaling(cv::Size from, cv::Size to);
void rescale_rectified_camera(CalibrationReading& reading, const cv::Matx33d& scaling);
/// Gives the calibration the first camera's size, and describes the second camera in it too.
void set_sizes(Calibration& calibration, cv::Size first, cv::Size second);

Geometry geometry_of(const cv::Matx33d& camera, double baseline, double doffs = 0);
/// Takes the projections P1 and P2. The baseline is negative if the second camera is on the left or above.
Geometry geometry_of(const cv::Matx34d& left, const cv::Matx34d& right);

cv::Matx44d pose_from(const cv::Matx33d& rotation, const cv::Vec3d& translation);
RawRig rig_of(const Lens& left, const Lens& right, const cv::Matx44d& left_to_right);

void invert_pose(RawRig& rig);
/// Gives the reading its rig and that rig's baseline. It keeps a rectified camera that is already there.
void set_rig(CalibrationReading& reading, const RawRig& rig);

/// Returns the mean principal point of the views that the calibration takes, whether raw or rectified.
cv::Point2d principal_point_of(const Calibration& calibration);

}  // namespace vergence
