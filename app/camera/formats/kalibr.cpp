// Kalibr and the EuRoC data set describe a camera in the same way.
#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/words.h"

namespace vergence {
namespace {

Lens read_kalibr_lens(const Fields& file, const std::string& prefix, const std::string& terms_name) {
  const std::string camera_model = case_folded(file.text(prefix + "camera_model"));
  if (camera_model != "pinhole") refuse_lens_model(file, camera_model);
  const std::string name = case_folded(file.text(prefix + "distortion_model"));
  const LensModel model = lens_model_named(name).value_or(LensModel::Unsupported);
  if (model == LensModel::Unsupported) refuse_lens_model(file, name);
  const std::vector<double> k = file.numbers(prefix + "intrinsics", 4);
  const cv::Matx33d matrix =
      checked_camera(file, prefix + "intrinsics", {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1});
  if (model == LensModel::Fisheye) return {matrix, file.numbers(prefix + terms_name, 4), true};
  return {matrix, name == "none" ? std::vector<double>() : read_distortion(file, prefix + terms_name)};
}

cv::Matx44d read_kalibr_pose(const Fields& file, const std::string& key) {
  const cv::Matx44d pose = file.matrix<4, 4>(key);
  if (!is_rotation(pose.get_minor<3, 3>(0, 0)) || cv::norm(pose.row(3) - cv::Matx14d(0, 0, 0, 1)) > 1e-6)
    file.fail(
        fmt::format("'{}' is not a rotation and a translation above the row 0 0 0 1; export it again", key));
  return pose;
}

}  // namespace

Calibration read_kalibr(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Fields& file = files.front();
  const Lens left = read_kalibr_lens(file, "cam0.", "distortion_coeffs");
  const Lens right = read_kalibr_lens(file, "cam1.", "distortion_coeffs");
  Calibration calibration;
  set_rig(calibration, rig_of(left, right, read_kalibr_pose(file, "cam1.T_cn_cnm1")));
  set_sizes(calibration, file.size("cam0.resolution"), file.size("cam1.resolution"));
  return calibration;
}

Calibration read_euroc(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  if (files.size() < 2)
    files[0].fail("it describes one camera; give the left camera's file and then the right's");
  const Lens left = read_kalibr_lens(files[0], "", "distortion_coefficients");
  const Lens right = read_kalibr_lens(files[1], "", "distortion_coefficients");
  const cv::Matx44d left_to_body = read_kalibr_pose(files[0], "T_BS");
  Calibration calibration;
  set_rig(calibration, rig_of(left, right, read_kalibr_pose(files[1], "T_BS").inv() * left_to_body));
  set_sizes(calibration, files[0].size("resolution"), files[1].size("resolution"));
  return calibration;
}

}  // namespace vergence
