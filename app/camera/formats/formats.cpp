#include "app/camera/formats/formats.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "app/io/image_file.h"

namespace vergence {

const CalibrationFormat* calibration_format_of(const Fields& file) {
  // KITTI and OpenCV share the keys P1 and P2, so KITTI goes first and looks for its others.
  for (const CalibrationFormat* format :
       {&kKittiCalibration, &kMiddleburyCalibration, &kZedCalibration, &kCityscapesCalibration,
        &kKalibrCalibration, &kEurocCalibration, &kRosCalibration, &kOpenCvCalibration}) {
    if (format->recognises(file)) return format;
  }
  return nullptr;
}

cv::Matx33d checked_camera(const Fields& file, const std::string& key, const cv::Matx33d& matrix) {
  if (matrix(0, 0) <= 0 || matrix(1, 1) <= 0) file.fail("the focal length in '" + key + "' must be above 0");
  if (cv::norm(matrix.row(2) - cv::Matx13d(0, 0, 1)) > 1e-6) {
    file.fail("'" + key + "' is not a camera matrix, whose last row begins 0 0 1; it may be transposed");
  }
  return matrix;
}

cv::Matx33d checked_rotation(const Fields& file, const std::string& key, const cv::Matx33d& matrix) {
  constexpr double kRoundingError = 0.01;
  if (cv::norm(matrix * matrix.t() - cv::Matx33d::eye()) > kRoundingError || cv::determinant(matrix) < 0) {
    file.fail("'" + key + "' does not hold a rotation; export the calibration again");
  }
  return matrix;
}

cv::Matx33d read_camera(const Fields& file, const std::string& key) {
  return checked_camera(file, key, file.matrix<3, 3>(key));
}

cv::Matx34d read_projection(const Fields& file, const std::string& key) {
  const cv::Matx34d projection = file.matrix<3, 4>(key);
  checked_camera(file, key, projection.get_minor<3, 3>(0, 0));
  return projection;
}

cv::Matx44d read_pose(const Fields& file, const std::string& key) {
  const cv::Matx44d pose = file.matrix<4, 4>(key);
  checked_rotation(file, key, pose.get_minor<3, 3>(0, 0));
  if (cv::norm(pose.row(3) - cv::Matx14d(0, 0, 0, 1)) > 1e-6) {
    file.fail("'" + key + "' is not a pose, whose last row is 0 0 0 1; it may be transposed");
  }
  return pose;
}

Lens read_lens(const Fields& file, const cv::Matx33d& matrix, const std::string& model_key,
               const std::string& terms_key) {
  constexpr std::array kUsualModels = {"plumb_bob", "rational_polynomial", "radtan", "radial-tangential"};
  constexpr std::array kTermCounts = {0, 4, 5, 8, 12, 14};
  const std::string model = file.has(model_key) ? file.word(model_key) : kUsualModels.front();
  if (model == "none") return {matrix, {}};
  if (model == "equidistant" || model == "fisheye") return {matrix, file.numbers(terms_key, 4), true};
  if (std::ranges::count(kUsualModels, model) == 0) {
    file.fail("the distortion model '" + model +
              "' is not supported; calibrate with a radial-tangential or an equidistant one");
  }
  const std::vector<double> terms = file.numbers(terms_key);
  if (std::ranges::count(kTermCounts, std::ssize(terms)) == 0) {
    file.fail("'" + terms_key + "' must have 4, 5, 8, 12 or 14 numbers, but has " +
              std::to_string(terms.size()));
  }
  return {matrix, terms};
}

cv::Size shared_size(const Fields& file, cv::Size left, cv::Size right) {
  if (left != right) {
    file.fail("the right camera is for images of " + size_text(right) + " and the left for " +
              size_text(left) + "; both must have one size");
  }
  return left;
}

Geometry geometry_of(const cv::Matx34d& left, const cv::Matx34d& right) {
  return {left(0, 0), (left(0, 3) - right(0, 3)) / left(0, 0), right(0, 2) - left(0, 2), left(0, 2),
          left(1, 2)};
}

Calibration calibration_of(const RawRig& rig) {
  const bool is_stated = rig.left.rectification && rig.right.rectification;
  const cv::Matx33d& left = is_stated ? rig.left.rectification->matrix : rig.left.matrix;
  const double doffs = is_stated ? rig.right.rectification->matrix(0, 2) - left(0, 2) : 0;
  Calibration calibration;
  calibration.geometry = {left(0, 0), std::copysign(cv::norm(rig.translation), -rig.translation[0]), doffs,
                          left(0, 2), left(1, 2)};
  calibration.rig = rig;
  return calibration;
}

Calibration calibration_of(const Lens& left, const Lens& right, const cv::Matx44d& left_to_right) {
  return calibration_of({left,
                         right,
                         left_to_right.get_minor<3, 3>(0, 0),
                         {left_to_right(0, 3), left_to_right(1, 3), left_to_right(2, 3)}});
}

}  // namespace vergence
