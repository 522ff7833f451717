#include "app/camera/rectify.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/camera/lens.h"

namespace vergence {
namespace {

/// A map holds this coordinate for pixels that no camera saw. It stays outside when it is interpolated.
constexpr float kOutsideView = -1e8;

cv::Matx33d rotation_about(const cv::Vec3d& axis_times_angle) {
  cv::Matx33d rotation;
  cv::Rodrigues(axis_times_angle, rotation);
  return rotation;
}

cv::Mat2f rectifying_map(const Lens& lens, const ViewRectification& goal, cv::Size size) {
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

  const double least_cosine = std::cos(widest_valid_angle(lens));
  const cv::Matx33d pixel_to_ray = (goal.matrix * goal.rotation).inv();
  for (int y = 0; y < map.rows; ++y) {
    const cv::Vec3d start = pixel_to_ray * cv::Vec3d(0, y, 1);
    for (int x = 0; x < map.cols; ++x) {
      const cv::Point3d ray(start[0] + x * pixel_to_ray(0, 0), start[1] + x * pixel_to_ray(1, 0),
                            start[2] + x * pixel_to_ray(2, 0));
      if (ray.z < least_cosine * cv::norm(ray)) map(y, x) = cv::Vec2f::all(kOutsideView);
    }
  }
  return map;
}

}  // namespace

/// In Bouguet's method, each camera rotates half of the way to the other, and then both rotate until the
/// baseline lies along an axis. The new camera keeps the resolution and the place of the image's middle,
/// which also suits a fisheye, whose edges no pinhole can hold.
std::array<ViewRectification, 2> plan_rectification(const RawRig& rig) {
  if (rig.left.rectification && rig.right.rectification)
    return {*rig.left.rectification, *rig.right.rectification};
  cv::Vec3d rotation_vector;
  cv::Rodrigues(rig.rotation, rotation_vector);
  const cv::Matx33d half_back = rotation_about(rotation_vector * -0.5);
  const cv::Vec3d baseline = cv::normalize(cv::Vec3d(half_back * rig.translation));
  const cv::Vec3d goal = rig.is_vertical() ? cv::Vec3d(0, -1, 0) : cv::Vec3d(-1, 0, 0);
  const cv::Vec3d axis = baseline.cross(goal);
  const cv::Matx33d level =
      rotation_about(cv::normalize(axis) * std::atan2(cv::norm(axis), baseline.dot(goal)));
  const cv::Matx33d left = level * half_back.t();
  const cv::Matx33d right = level * half_back;

  const cv::Matx33d mean = (rig.left.matrix + rig.right.matrix) * 0.5;
  cv::Vec2d focal(mean(0, 0), mean(1, 1));
  // Pixels become square, unless the views were squeezed, when that would crop them.
  if (std::abs(focal[0] / focal[1] - 1) < 0.1) focal = cv::Vec2d::all((focal[0] + focal[1]) / 2);
  const cv::Vec3d optical_axis = (left + right) * cv::Vec3d(0, 0, 1);
  const cv::Matx33d camera(focal[0], 0, mean(0, 2) - focal[0] * optical_axis[0] / optical_axis[2], 0,
                           focal[1], mean(1, 2) - focal[1] * optical_axis[1] / optical_axis[2], 0, 0, 1);
  return {{{left, camera}, {right, camera}}};
}

Geometry rectified_geometry(const RawRig& rig) {
  const auto [left, right] = plan_rectification(rig);
  const int axis = rig.is_vertical() ? 1 : 0;
  const cv::Matx33d& camera = left.matrix;
  return {.focal_px = camera(0, 0),
          .baseline_m = cv::norm(rig.translation),
          .doffs = right.matrix(axis, 2) - camera(axis, 2),
          .cx = camera(0, 2),
          .cy = camera(1, 2),
          .aspect = camera(1, 1) / camera(0, 0),
          .is_vertical = rig.is_vertical()};
}

RemapTables rectifying_tables(const RawRig& rig, cv::Size size) {
  const auto [left, right] = plan_rectification(rig);
  return {rectifying_map(rig.left, left, size), rectifying_map(rig.right, right, size)};
}

std::array<std::vector<cv::Point2d>, 2> rectified_points(
    const RawRig& rig, const std::array<std::vector<cv::Point2d>, 2>& points) {
  const auto [left, right] = plan_rectification(rig);
  return {undistorted_points(rig.left, left, points[0]), undistorted_points(rig.right, right, points[1])};
}

bool has_one_rectified_focal_length(const RawRig& rig, cv::Size size, double tolerance) {
  if (rig.left.is_fisheye || rig.right.is_fisheye) return false;
  const double ours = rectified_geometry(rig).focal_px;
  // OpenCV's alpha runs from cropping every blank pixel to keeping every raw one.
  return std::ranges::all_of(std::array{0.0, 1.0}, [&](double alpha) {
    std::array<cv::Mat1d, 5> results;
    cv::stereoRectify(rig.left.matrix, rig.left.distortion, rig.right.matrix, rig.right.distortion, size,
                      rig.rotation, rig.translation, results[0], results[1], results[2], results[3],
                      results[4], cv::CALIB_ZERO_DISPARITY, alpha);
    return std::abs(results[2](0, 0) / ours - 1) < tolerance;
  });
}

cv::Mat2f shifted_table(const cv::Mat2f& table, cv::Size size, const cv::Vec2d& shift) {
  cv::Mat2f places = homography_table({1, 0, shift[0], 0, 1, shift[1], 0, 0, 1}, size);
  if (table.empty()) return places;

  cv::Mat2f shifted;
  cv::remap(table, shifted, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
            cv::Scalar::all(kOutsideView));
  return shifted;
}

cv::Mat2f homography_table(const cv::Matx33d& old_to_new, cv::Size size) {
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

}  // namespace vergence
