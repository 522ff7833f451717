#include "app/calibrate/rig_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <opencv2/core.hpp>

#include "app/camera/rectify.h"
#include "app/io/files.h"

namespace vergence {
namespace {

std::string ros_matrix(const char* name, const cv::Mat1d& values) {
  return fmt::format("{}:\n  rows: {}\n  cols: {}\n  data: [{:#.12g}]\n", name, values.rows, values.cols,
                     fmt::join(std::vector<double>(values.begin(), values.end()), ", "));
}

}  // namespace

void check_rig_format(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".yaml" && extension != ".yml" && extension != ".xml" && extension != ".json")
    fail_to_write(path, "a calibration's name must end in .yaml, .yml, .xml or .json");
}

std::string encode_rig(const Path& path, const RigCalibration& calibration) {
  check_rig_format(path);
  const RawRig& rig = calibration.fit.rig;
  const cv::Size image = calibration.boards.image;
  cv::FileStorage file(extension_of(path), cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "model" << name_of(calibration.fit.model.kind) << "unit"
       << "m";
  file << "image_width" << image.width << "image_height" << image.height;
  file << "K1" << cv::Mat(rig.left.matrix) << "D1" << cv::Mat(rig.left.distortion).reshape(1, 1);
  file << "K2" << cv::Mat(rig.right.matrix) << "D2" << cv::Mat(rig.right.distortion).reshape(1, 1);
  file << "R" << cv::Mat(rig.rotation) << "T" << cv::Mat(rig.translation);
  file << "rms_px" << calibration.fit.rms_px;
  return file.releaseAndGetString();
}

std::array<std::string, 2> encode_ros_pair(const RigCalibration& calibration) {
  constexpr std::array kRosModels = {"plumb_bob", "equidistant", "rational_polynomial"};
  const RawRig& rig = calibration.fit.rig;
  const auto encode = [&](const char* name, const Lens& lens, const ViewRectification& goal, double offset) {
    cv::Mat1d projection;
    cv::hconcat(goal.matrix, cv::Vec3d(), projection);
    const int axis = rig.is_vertical() ? 1 : 0;
    projection(axis, 3) -= offset * projection(axis, axis);
    return fmt::format("image_width: {}\nimage_height: {}\ncamera_name: {}\n{}distortion_model: {}\n{}{}{}",
                       calibration.boards.image.width, calibration.boards.image.height, name,
                       ros_matrix("camera_matrix", cv::Mat1d(lens.matrix)),
                       kRosModels.at(static_cast<size_t>(calibration.fit.model.kind)),
                       ros_matrix("distortion_coefficients", cv::Mat(lens.distortion).reshape(1, 1)),
                       ros_matrix("rectification_matrix", cv::Mat1d(goal.rotation)),
                       ros_matrix("projection_matrix", projection));
  };
  const auto [left, right] = plan_rectification(rig);
  return {encode("left", rig.left, left, 0), encode("right", rig.right, right, calibration.baseline_m())};
}

}  // namespace vergence
