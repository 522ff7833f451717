#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool is_euroc_calibration(const Fields& file) {
  // The other sensors have a sensor.yaml too, with T_BS but none of these.
  return file.has_any({"T_BS", "sensor_type"}) && file.has_any({"intrinsics", "camera_model"});
}

Calibration read_euroc_calibration(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Lens left = read_kalibr_lens(files[0], "", "distortion_coefficients");
  const Lens right = read_kalibr_lens(files[1], "", "distortion_coefficients");
  const cv::Matx44d left_to_body = read_pose(files[0], "T_BS");
  Calibration calibration = calibration_of(left, right, read_pose(files[1], "T_BS").inv() * left_to_body);
  const cv::Size size = files[0].size("resolution");
  calibration.size = shared_size(files[1], size, files[1].size("resolution"));
  return calibration;
}

}  // namespace

const CalibrationFormat kEurocCalibration = {
    "EuRoC", 2, 2, 1.0, is_euroc_calibration, read_euroc_calibration};

}  // namespace vergence
