#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool is_ros_calibration(const Fields& file) {
  return file.has_any({"projection_matrix", "rectification_matrix"}) ||
         (file.has("camera_matrix") && file.has("camera_name"));
}

struct RosCamera {
  Lens lens;
  cv::Matx33d rotation;  ///< Into the rectified frame.
  cv::Vec3d offset;      ///< What that frame adds to a point of the rig's.
  cv::Size size;
};

RosCamera read_ros_camera(const Fields& file) {
  file.word("distortion_model");  // Required, or a fisheye's terms would pass for a pinhole's.
  Lens lens =
      read_lens(file, read_camera(file, "camera_matrix"), "distortion_model", "distortion_coefficients");
  const cv::Matx33d rotation =
      checked_rotation(file, "rectification_matrix", file.matrix<3, 3>("rectification_matrix"));
  const cv::Matx34d projection = read_projection(file, "projection_matrix");
  lens.rectification = StatedRectification{rotation, projection.get_minor<3, 3>(0, 0)};
  return {lens,
          rotation,
          {projection(0, 3) / projection(0, 0), projection(1, 3) / projection(1, 1), 0},
          {file.count("image_width"), file.count("image_height")}};
}

Calibration read_ros_calibration(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const RosCamera left = read_ros_camera(files[0]);
  const RosCamera right = read_ros_camera(files[1]);
  if (left.offset == right.offset) {
    files[1].fail("its 'projection_matrix' gives no baseline to " + in_quotes(files[0].path()) +
                  "; give the left and the right file of cameras that were calibrated together");
  }
  Calibration calibration = calibration_of({left.lens, right.lens, right.rotation.t() * left.rotation,
                                            right.rotation.t() * (right.offset - left.offset)});
  calibration.size = shared_size(files[1], left.size, right.size);
  return calibration;
}

}  // namespace

const CalibrationFormat kRosCalibration = {"ROS", 2, 2, 1.0, is_ros_calibration, read_ros_calibration};

}  // namespace vergence
