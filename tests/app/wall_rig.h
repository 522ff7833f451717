// Made-up rigs that look at a slanted wall, whose place is known.
#pragma once

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/jobs/open.h"
#include "tests/support/scenes.h"

namespace vergence::test {

inline const cv::Size kWallImage(320, 240);
/// The wall has the points p of the left camera's frame with kWall · p = 1. Its middle is 2 m away.
inline const cv::Vec3d kWall(0.05, 0.2, 0.5);

inline cv::Matx33d rotation_of(const cv::Vec3d& vector) {
  cv::Matx33d rotation;
  cv::Rodrigues(vector, rotation);
  return rotation;
}

inline cv::Mat view_of_wall(const Lens& lens, const cv::Matx33d& rotation, const cv::Vec3d& translation,
                            const cv::Mat1b& wall) {
  cv::Mat2d places(kWallImage);
  places.forEach([](cv::Vec2d& place, const int* at) { place = cv::Vec2d(at[1], at[0]); });
  cv::Mat2d rays;
  if (lens.is_fisheye) {
    cv::fisheye::undistortPoints(places.reshape(2, 1), rays, lens.matrix, lens.distortion);
  } else {
    cv::undistortPoints(places.reshape(2, 1), rays, lens.matrix, lens.distortion);
  }
  const cv::Vec3d origin = -(rotation.t() * translation);
  std::transform(rays[0], rays[0] + rays.total(), places[0], [&](const cv::Vec2d& ray) {
    const cv::Vec3d direction = rotation.t() * cv::Vec3d(ray[0], ray[1], 1);
    const cv::Vec3d point = origin + direction * ((1 - kWall.dot(origin)) / kWall.dot(direction));
    return cv::Vec2d(100 + 20 * point[0], 100 + 20 * point[1]) * (wall.cols / 200.0);
  });
  cv::Mat view;
  cv::remap(wall, view, cv::Mat2f(places), cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
  return view;
}

inline cv::Mat1b blotches() {
  cv::Mat1b wall(200, 200);
  cv::RNG(1).fill(wall, cv::RNG::UNIFORM, 10, 256);
  return wall;
}

inline ImagePair wall_seen_by(const RawRig& rig, const cv::Mat1b& wall = blotches()) {
  return {view_of_wall(rig.left, cv::Matx33d::eye(), {}, wall),
          view_of_wall(rig.right, rig.rotation, rig.translation, wall)};
}

/// The frame's depth as a share of the true one, or 0 if it has no metres.
inline double depth_ratio(const Frame& frame) {
  if (!frame.pair->geometry) return 0;
  const Geometry geometry = *frame.pair->geometry;
  const Correspondences matches = match_coarsely(along_rows(*frame.pair));
  if (matches.empty()) return INFINITY;
  return match_quantile(matches, 0.5, [&](Correspondence match) {
    const float depth = geometry.depth_of(static_cast<float>(match.disparity()));
    if (geometry.is_vertical) match = match.transposed();
    return std::isfinite(depth) ? kWall.dot(frame.rig->rotation.t() *
                                            cv::Vec3d(geometry.point_at(match.left.x, match.left.y, depth)))
                                : INFINITY;
  });
}

}  // namespace vergence::test
