#include "app/stixels/free_space.h"

#include <fmt/format.h>

#include <map>

#include "app/io/files.h"
#include "app/stixels/stixel_json.h"

namespace vergence {
namespace {

GroundStretch stretch_from_above(const StixelWorld& world, const Stixel& stixel, float row, float disparity) {
  const auto end = [&](int column) {
    const cv::Vec3f point = world.level_point(static_cast<float>(column) - 0.5F, row, disparity);
    return cv::Point2f(point[0], point[2]);
  };
  return {end(stixel.x), end(stixel.x + stixel.width)};
}

/// The ground on one row of a stixel's column, or at `farthest_m` if that is nearer.
GroundStretch ground_from_above(const StixelWorld& world, const GroundPlane& ground, const Stixel& stixel,
                                int row, float farthest_m) {
  const StixelCamera& camera = world.camera;
  const float column = static_cast<float>(stixel.x) - camera.cx;
  const float least = camera.focal * camera.baseline / farthest_m;
  const float nearer =
      std::max(static_cast<float>(row), camera.cy + (least - ground.at(column, 0)) / ground.a);
  return stretch_from_above(world, stixel, nearer, ground.at(column, nearer - camera.cy) - camera.doffs);
}

float bearing_of(cv::Point2f place) {
  return std::atan2(-place.x, place.y);
}

}  // namespace

GroundStretch front_from_above(const StixelWorld& world, const Stixel& object, float farthest_m) {
  const StixelCamera& camera = world.camera;
  return stretch_from_above(
      world, object, static_cast<float>(object.top + object.bottom) / 2,
      std::max(object.disparity, camera.focal * camera.baseline / farthest_m - camera.doffs));
}

std::vector<GroundStretch> free_space_ends(const StixelWorld& world, float farthest_m) {
  if (!world.ground) return {};
  std::map<int, GroundStretch> by_column;
  for (const Stixel& stixel : world.stixels) {
    if (stixel.kind == StixelClass::Ground)
      by_column.try_emplace(stixel.x,
                            ground_from_above(world, *world.ground, stixel, stixel.top, farthest_m));
  }
  // A reflection can seem to lie far behind the ground at its base, but no ground was seen beyond that.
  for (const Stixel& lowest : lowest_objects(world)) {
    by_column[lowest.x] =
        std::ranges::min(front_from_above(world, lowest, farthest_m),
                         ground_from_above(world, *world.ground, lowest, lowest.bottom, farthest_m), {},
                         [](const GroundStretch& stretch) { return stretch.left.y; });
  }
  std::vector<GroundStretch> ends;
  ends.reserve(by_column.size());
  for (const auto& [column, end] : by_column) ends.push_back(end);
  return ends;
}

LaserScan scan_free_space(const StixelWorld& world, int image_width, float range_max) {
  constexpr float kQuarterDegree = CV_PI / 720;
  const StixelCamera& camera = world.camera;
  const auto step_of = [](float angle) { return cvRound(angle / kQuarterDegree); };
  const int first = step_of(std::atan2(camera.cx - static_cast<float>(image_width), camera.focal));
  const int last = step_of(std::atan2(camera.cx, camera.focal));
  LaserScan scan{static_cast<float>(first) * kQuarterDegree,
                 static_cast<float>(last) * kQuarterDegree,
                 kQuarterDegree,
                 0,
                 range_max,
                 std::vector<float>(last - first + 1, NAN)};
  for (const GroundStretch& end : free_space_ends(world, 2 * range_max)) {
    const auto distance = static_cast<float>(cv::norm((end.left + end.right) / 2));
    for (int step = std::max(first, step_of(bearing_of(end.right)));
         step <= std::min(last, step_of(bearing_of(end.left))); ++step)
      scan.ranges[step - first] =
          std::fmin(scan.ranges[step - first], distance > range_max ? INFINITY : distance);
  }
  return scan;
}

std::string encode_scan(const Path& path, const LaserScan& scan) {
  // Neither format has an infinity, and ROS takes any range beyond the greatest for no return.
  const auto finite = [&](float range) { return std::isinf(range) ? scan.range_max + 1 : range; };
  if (extension_of(path) == ".csv") {
    std::string text = "angle,range\n";
    for (size_t i = 0; i < scan.ranges.size(); ++i)
      text += fmt::format("{:.6f},{}\n", scan.angle_min + static_cast<float>(i) * scan.angle_increment,
                          cell_of_measure(finite(scan.ranges[i])));
    return text;
  }
  Json ranges = Json::array();
  for (const float range : scan.ranges) ranges.push_back(json_of_measure(finite(range)));
  return Json{{"angle_min", scan.angle_min},
              {"angle_max", scan.angle_max},
              {"angle_increment", scan.angle_increment},
              {"time_increment", 0},
              {"scan_time", 0},
              {"range_min", scan.range_min},
              {"range_max", scan.range_max},
              {"ranges", ranges},
              {"intensities", Json::array()}}
             .dump() +
         "\n";
}

}  // namespace vergence
