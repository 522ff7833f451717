#include <opencv2/calib3d.hpp>

#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool has_opencv_lens(const Fields& file) {
  return file.has_any({"M1", "M2", "K1", "K2", "D1", "D2"});
}

bool has_opencv_pose(const Fields& file) {
  return file.has_any({"R.rows", "T.rows", "P1", "P2", "Q"});
}

bool is_opencv_calibration(const Fields& file) {
  return has_opencv_lens(file) || has_opencv_pose(file);
}

Lens read_opencv_lens(const Fields& lenses, const Fields& poses, const std::string& digit) {
  const std::string matrix_key = (lenses.has_any({"K1", "K2"}) ? "K" : "M") + digit;
  Lens lens = read_lens(lenses, read_camera(lenses, matrix_key), "distortion_model", "D" + digit);
  if (poses.has("R" + digit) && poses.has("P" + digit)) {
    lens.rectification =
        StatedRectification{checked_rotation(poses, "R" + digit, poses.matrix<3, 3>("R" + digit)),
                            read_projection(poses, "P" + digit).get_minor<3, 3>(0, 0)};
  }
  return lens;
}

/// A matrix or a rotation vector.
cv::Matx33d read_opencv_rotation(const Fields& file) {
  if (file.numbers("R").size() != 3) return checked_rotation(file, "R", file.matrix<3, 3>("R"));
  cv::Matx33d rotation;
  cv::Rodrigues(file.matrix<3, 1>("R"), rotation);
  return rotation;
}

Calibration read_opencv_rig(const Fields& lenses, const Fields& poses) {
  if (!has_opencv_pose(poses) && !poses.has_any({"R", "T"})) {
    poses.fail("the keys 'R' and 'T' are missing; give the extrinsics file along with it");
  }
  const RawRig rig{read_opencv_lens(lenses, poses, "1"), read_opencv_lens(lenses, poses, "2"),
                   read_opencv_rotation(poses), cv::Vec3d(poses.numbers("T", 3).data())};
  Calibration calibration = calibration_of(rig);
  if (rig.left.distortion.size() == 4 && !lenses.has("distortion_model")) {
    calibration.notices.push_back(
        in_quotes(lenses.path()) +
        " has four distortion terms, taken as k1 k2 p1 p2; for a fisheye lens, add the "
        "key 'distortion_model' with the value 'fisheye'.");
  }
  return calibration;
}

Geometry read_reprojection(const Fields& file) {
  const cv::Matx44d q = file.matrix<4, 4>("Q");
  if (q(2, 3) <= 0 || q(3, 2) == 0) file.fail("'Q' holds no focal length or no baseline");
  return {q(2, 3), 1 / q(3, 2), q(3, 3) / q(3, 2), -q(0, 3), -q(1, 3)};
}

Calibration read_opencv_rectified(const Fields& file) {
  Calibration calibration;
  if (file.has_any({"P1", "P2"})) {
    const cv::Matx34d left = read_projection(file, "P1");
    calibration.geometry = geometry_of(left, read_projection(file, "P2"));
  } else if (file.has("Q")) {
    calibration.geometry = read_reprojection(file);
  } else {
    file.fail("the keys 'M1', 'D1', 'M2' and 'D2' are missing; give the intrinsics file along with it");
  }
  if (file.has("R")) {
    calibration.notices.push_back(
        in_quotes(file.path()) +
        " lacks the keys 'M1', 'D1', 'M2' and 'D2', so it suits only rectified images; "
        "for raw ones, give the intrinsics file along with it.");
  }
  return calibration;
}

std::optional<cv::Size> read_opencv_size(const FieldFiles& files) {
  for (const Fields& file : files) {
    for (const char* key : {"imageSize", "image_size", "size"}) {
      if (file.has(key)) return file.size(key);
    }
    if (file.has("image_width")) return cv::Size{file.count("image_width"), file.count("image_height")};
  }
  return std::nullopt;
}

Calibration read_opencv_calibration(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const bool lenses_first = has_opencv_lens(files.front());
  const Fields& lenses = lenses_first ? files.front() : files.back();
  const Fields& poses = lenses_first ? files.back() : files.front();
  if (files.size() == 2 && (has_opencv_lens(poses) || lenses.has("T") || !has_opencv_lens(lenses))) {
    poses.fail(
        "it and " + in_quotes(lenses.path()) +
        " are not the intrinsics and the extrinsics of one rig; give only the files of one calibration");
  }
  Calibration calibration =
      has_opencv_lens(lenses) ? read_opencv_rig(lenses, poses) : read_opencv_rectified(poses);
  calibration.size = read_opencv_size(files);
  return calibration;
}

}  // namespace

const CalibrationFormat kOpenCvCalibration = {
    "OpenCV", 1, 2, std::nullopt, is_opencv_calibration, read_opencv_calibration};

}  // namespace vergence
