#include "app/camera/rectify.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace vergence {
namespace {

/// A map holds this coordinate for pixels that no camera saw.
constexpr float kOutsideView = -100;

cv::Matx33d rotation_about(const cv::Vec3d& axis_times_angle) {
  cv::Matx33d rotation;
  cv::Rodrigues(axis_times_angle, rotation);
  return rotation;
}

/// Bouguet's method: each camera turns half of the way to the other, and then both until the baseline is the
/// x axis. The new camera keeps the resolution and the place of the image's middle, which also suits a
/// fisheye, whose edges no pinhole can hold.
std::pair<StatedRectification, StatedRectification> plan_rectification(const RawRig& rig) {
  if (rig.left.rectification && rig.right.rectification)
    return {*rig.left.rectification, *rig.right.rectification};
  cv::Vec3d turn;
  cv::Rodrigues(rig.rotation, turn);
  const cv::Matx33d half_back = rotation_about(turn * -0.5);
  const cv::Vec3d baseline = cv::normalize(cv::Vec3d(half_back * rig.translation));
  const cv::Vec3d axis = baseline.cross({-1, 0, 0});
  const cv::Matx33d level = rotation_about(cv::normalize(axis) * std::atan2(cv::norm(axis), -baseline[0]));
  const cv::Matx33d left = level * half_back.t();
  const cv::Matx33d right = level * half_back;

  const cv::Matx33d mean = (rig.left.matrix + rig.right.matrix) * 0.5;
  const double focal = (mean(0, 0) + mean(1, 1)) / 2;
  const cv::Vec3d optical_axis = (left + right) * cv::Vec3d(0, 0, 1);
  const cv::Matx33d camera(focal, 0, mean(0, 2) - focal * optical_axis[0] / optical_axis[2], 0, focal,
                           mean(1, 2) - focal * optical_axis[1] / optical_axis[2], 0, 0, 1);
  return {{left, camera}, {right, camera}};
}

/// Beyond the calibrated field, a distortion polynomial turns back and would show the image a second time.
void remove_folds(cv::Mat2f& map) {
  const cv::Mat2f places = map.clone();
  if (map.rows < 2 || map.cols < 2) return;
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const int row = std::min(y, map.rows - 2);
      const int column = std::min(x, map.cols - 2);
      const cv::Vec2f across = places(row, column + 1) - places(row, column);
      const cv::Vec2f down = places(row + 1, column) - places(row, column);
      const bool is_unfolded = across[0] * down[1] > across[1] * down[0] && across[0] + down[1] > 0;
      if (!is_unfolded) map(y, x) = cv::Vec2f::all(kOutsideView);
    }
  }
}

cv::Mat2f rectifying_map(const Lens& lens, const StatedRectification& goal, cv::Size size) {
  std::vector<cv::Mat> axes(2);
  if (lens.is_fisheye) {
    cv::fisheye::initUndistortRectifyMap(lens.matrix, lens.distortion, goal.rotation, goal.matrix, size,
                                         CV_32FC1, axes[0], axes[1]);
  } else {
    cv::initUndistortRectifyMap(lens.matrix, lens.distortion, goal.rotation, goal.matrix, size, CV_32FC1,
                                axes[0], axes[1]);
  }
  cv::Mat2f map;
  cv::merge(axes, map);
  remove_folds(map);
  return map;
}

cv::Mat2f homography_map(const cv::Matx33d& old_to_new, cv::Size size) {
  const cv::Matx33d new_to_old = old_to_new.inv();
  cv::Mat2f map(size);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const cv::Vec3d place = new_to_old * cv::Vec3d(x, y, 1);
      map(y, x) = place[2] == 0 ? cv::Vec2d::all(kOutsideView) : cv::Vec2d(place[0], place[1]) / place[2];
    }
  }
  return map;
}

HostPicture warped_picture(const HostPicture& picture, const cv::Mat2f& map) {
  if (map.empty()) return picture;
  const cv::Size size = picture.size();
  cv::Mat1b valid;
  cv::inRange(map, cv::Scalar::all(-0.5), cv::Scalar(size.width - 0.5, size.height - 0.5), valid);
  if (!picture.valid.empty()) {
    cv::Mat1b coverage;
    cv::remap(picture.valid != 0, coverage, map, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    valid.setTo(0, coverage != UINT8_MAX);
  }
  const cv::Mat1b invalid = valid == 0;
  HostPicture result{cv::Mat_<uint16_t>(map.rows * picture.channels, map.cols), picture.channels};
  for (int channel = 0; channel < picture.channels; ++channel) {
    cv::Mat plane = result.plane(channel);
    cv::remap(picture.plane(channel), plane, map, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    plane.setTo(0, invalid);
  }
  if (cv::countNonZero(invalid) > 0) result.valid = valid;
  return result;
}

}  // namespace

PairWarp rectifying_warp(const RawRig& rig, cv::Size size) {
  const auto [left, right] = plan_rectification(rig);
  return {rectifying_map(rig.left, left, size), rectifying_map(rig.right, right, size),
          Geometry{left.matrix(0, 0), cv::norm(rig.translation), right.matrix(0, 2) - left.matrix(0, 2),
                   left.matrix(0, 2), left.matrix(1, 2)}};
}

PairWarp homography_warp(const cv::Matx33d& left, const cv::Matx33d& right, cv::Size size) {
  return {homography_map(left, size), homography_map(right, size), std::nullopt};
}

PairWarp shifting_warp(double rows, cv::Size size) {
  return {{}, homography_map({1, 0, 0, 0, 1, rows, 0, 0, 1}, size), std::nullopt};
}

StereoPair warped(const StereoPair& pair, const PairWarp& warp) {
  StereoPair result = pair;
  result.left = warped_picture(pair.left, warp.left);
  result.right = warped_picture(pair.right, warp.right);
  result.id = next_pair_id();
  if (warp.geometry || !warp.left.empty()) result.geometry = warp.geometry;
  return result;
}

}  // namespace vergence
