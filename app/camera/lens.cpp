#include "app/camera/lens.h"

#include <opencv2/calib3d.hpp>
#include <utility>

namespace vergence {
namespace {

constexpr double kAngleStep = 2e-4;

/// How far from the principal point a ray at this angle lands, in focal lengths. It is 0 beyond a pole.
double radius_at(const Lens& lens, double angle) {
  std::array<double, 8> k{};
  std::copy_n(lens.distortion.begin(), std::min(k.size(), lens.distortion.size()), k.begin());
  const double x = lens.is_fisheye ? angle : std::tan(angle);
  const double s = x * x;
  const double numerator = lens.is_fisheye ? 1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])))
                                           : 1 + s * (k[0] + s * (k[1] + s * k[4]));
  const double denominator = 1 + s * (k[5] + s * (k[6] + s * k[7]));
  return denominator > 0 ? x * numerator / denominator : 0;
}

}  // namespace

double widest_valid_angle(const Lens& lens) {
  double angle = 0;
  for (double radius = 0; angle + kAngleStep < CV_PI / 2; angle += kAngleStep) {
    const double next = radius_at(lens, angle + kAngleStep);
    if (next <= std::exchange(radius, next)) break;
  }
  return angle;
}

bool folds_inside(const Lens& lens, cv::Size image) {
  const cv::Matx33d& m = lens.matrix;
  const double to_farthest_corner = std::hypot(std::max(m(0, 2), image.width - m(0, 2)) / m(0, 0),
                                               std::max(m(1, 2), image.height - m(1, 2)) / m(1, 1));
  const double angle = widest_valid_angle(lens);
  if (angle + kAngleStep >= CV_PI / 2) return false;
  // Just before a pole the radius shoots up, so the place of the fold is measured a little short of it.
  return radius_at(lens, 0.995 * angle) < to_farthest_corner;
}

std::vector<cv::Point2d> undistorted_points(const Lens& lens, const ViewRectification& goal,
                                            const std::vector<cv::Point2d>& points) {
  std::vector<cv::Point2d> moved;
  if (points.empty()) return moved;
  if (lens.is_fisheye) {
    cv::fisheye::undistortPoints(points, moved, lens.matrix, lens.distortion, goal.rotation, goal.matrix);
  } else {
    // The default of five iterations is too few for a wide lens.
    cv::undistortPoints(points, moved, lens.matrix, lens.distortion, goal.rotation, goal.matrix,
                        {cv::TermCriteria::COUNT, 30, 0});
  }
  return moved;
}

std::vector<cv::Point2d> projected_points(const Lens& lens, const cv::Affine3d& to_camera,
                                          const std::vector<cv::Point3d>& points) {
  std::vector<cv::Point2d> pixels;
  if (lens.is_fisheye) {
    cv::fisheye::projectPoints(points, pixels, to_camera, lens.matrix, lens.distortion);
  } else {
    cv::projectPoints(points, to_camera.rvec(), to_camera.translation(), lens.matrix, lens.distortion,
                      pixels);
  }
  return pixels;
}

}  // namespace vergence
