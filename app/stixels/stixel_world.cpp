#include "app/stixels/stixel_world.h"

namespace vergence {

cv::Matx33f StixelWorld::levelling() const {
  const GroundPlane plane = ground.value_or(GroundPlane{1, 0, 0});
  const cv::Vec3f down = cv::normalize(cv::Vec3f(plane.b, plane.a, plane.c / camera.focal));
  const cv::Vec3f right = cv::normalize(cv::Vec3f(plane.a, -plane.b, 0));
  const cv::Vec3f ahead = right.cross(down);
  return {right[0], right[1], right[2], down[0], down[1], down[2], ahead[0], ahead[1], ahead[2]};
}

cv::Vec3f StixelWorld::level_point(float column, float row, float disparity) const {
  return levelling() * cv::Vec3f(column - camera.cx, row - camera.cy, camera.focal) *
         (camera.baseline / (disparity + camera.doffs));
}

std::vector<Stixel> lowest_objects(const StixelWorld& world) {
  std::vector<Stixel> lowest;
  for (const Stixel& stixel : world.stixels) {
    if (stixel.kind != StixelClass::Object) continue;
    if (!lowest.empty() && lowest.back().x == stixel.x) lowest.pop_back();
    lowest.push_back(stixel);
  }
  return lowest;
}

}  // namespace vergence
