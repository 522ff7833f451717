#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool is_kalibr_calibration(const Fields& file) {
  return file.has_any({"cam0.intrinsics", "cam0.camera_model", "cam1.intrinsics", "cam1.T_cn_cnm1"});
}

Calibration read_kalibr_calibration(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Fields& file = files.front();
  const Lens left = read_kalibr_lens(file, "cam0.", "distortion_coeffs");
  const Lens right = read_kalibr_lens(file, "cam1.", "distortion_coeffs");
  Calibration calibration = calibration_of(left, right, read_pose(file, "cam1.T_cn_cnm1"));
  const cv::Size size = file.size("cam0.resolution");
  calibration.size = shared_size(file, size, file.size("cam1.resolution"));
  return calibration;
}

}  // namespace

Lens read_kalibr_lens(const Fields& file, const std::string& prefix, const std::string& terms_name) {
  const std::string model = file.word(prefix + "camera_model");
  if (model != "pinhole") {
    file.fail("the camera model '" + model +
              "' is not supported; calibrate as 'pinhole', with radtan or equidistant distortion");
  }
  file.word(prefix + "distortion_model");  // Required, since both models have four terms.
  const std::vector<double> k = file.numbers(prefix + "intrinsics", 4);
  return read_lens(file, checked_camera(file, prefix + "intrinsics", {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}),
                   prefix + "distortion_model", prefix + terms_name);
}

const CalibrationFormat kKalibrCalibration = {
    "Kalibr", 1, 1, 1.0, is_kalibr_calibration, read_kalibr_calibration};

}  // namespace vergence
