// Luxonis's OAK cameras list their sensors by socket. Each has a pose that leads to another socket.
#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

/// Returns how the keys of this socket's camera begin.
std::string oak_camera_at(const Fields& file, double socket) {
  for (int index = 0; file.has(fmt::format("cameraData.{}.0", index)); ++index) {
    if (file.number(fmt::format("cameraData.{}.0", index)) == socket)
      return fmt::format("cameraData.{}.1.", index);
  }
  file.fail(fmt::format("it has no camera at socket {}; export the calibration of a stereo camera", socket));
}

Lens read_oak_lens(const Fields& file, const std::string& camera) {
  Lens lens{read_camera(file, camera + "intrinsicMatrix"), read_distortion(file, camera + "distortionCoeff")};
  const double type = file.number_or(camera + "cameraType", 0);
  if (type != 0 && type != 1) refuse_lens_model(file, fmt::format("cameraType {}", type));
  lens.is_fisheye = type == 1;
  if (lens.is_fisheye) lens.distortion.resize(4);
  return lens;
}

/// Follows the poses from one socket until they reach the other. It returns nothing if they never do.
std::optional<cv::Matx44d> oak_pose_between(const Fields& file, double from, double to) {
  constexpr int kMostSockets = 10;
  cv::Matx44d pose = cv::Matx44d::eye();
  for (int step = 0; step < kMostSockets && from != to; ++step) {
    const std::string prefix = oak_camera_at(file, from) + "extrinsics.";
    from = file.number(prefix + "toCameraSocket");
    if (from < 0) return {};
    const auto length = [&](const char* axis) { return file.number(prefix + "translation." + axis); };
    pose =
        pose_from(read_rotation(file, prefix + "rotationMatrix"), {length("x"), length("y"), length("z")}) *
        pose;
  }
  return from == to ? std::optional(pose) : std::nullopt;
}

}  // namespace

Calibration read_oak(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const auto socket = [&](const char* side, double usual) {
    const double stated = file.number_or(fmt::format("stereoRectificationData.{}CameraSocket", side), -1);
    return stated < 0 ? usual : stated;
  };
  const double left_socket = socket("left", 1);
  const double right_socket = socket("right", 2);
  std::optional<cv::Matx44d> pose = oak_pose_between(file, left_socket, right_socket);
  if (const auto back = pose ? std::nullopt : oak_pose_between(file, right_socket, left_socket))
    pose = back->inv();
  if (!pose) file.fail("no 'extrinsics' lead from one camera to the other; calibrate them as a pair");

  const std::string left = oak_camera_at(file, left_socket);
  const std::string right = oak_camera_at(file, right_socket);
  RawRig rig = rig_of(read_oak_lens(file, left), read_oak_lens(file, right), *pose);
  const auto size_of = [&](const std::string& camera) {
    return file.size_of(camera + "width", camera + "height");
  };
  Calibration calibration;
  // The 720p mode is the middle of the sensor's 800 rows.
  const cv::Size mode(1280, 720);
  const bool is_720p =
      size_of(left) == cv::Size(1280, 800) && size_of(right) == size_of(left) && options.size == mode;
  for (Lens* lens : {&rig.left, &rig.right}) lens->matrix(1, 2) -= is_720p ? 40 : 0;
  set_rig(calibration, rig);
  set_sizes(calibration, is_720p ? mode : size_of(left), is_720p ? mode : size_of(right));
  return calibration;
}

}  // namespace vergence
