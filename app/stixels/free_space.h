// The ground that is seen to be free, from above: in metres from the camera, with x to the right and y ahead.
#pragma once

#include <string>
#include <vector>

#include "app/core/path.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// A stixel's width, from its left end to its right one.
struct GroundStretch {
  cv::Point2f left;
  cv::Point2f right;
};

/// No stretch is farther along the optical axis than `farthest_m`.
GroundStretch front_from_above(const StixelWorld& world, const Stixel& object, float farthest_m);
/// Where the free space ends in each column that shows ground or an object, from left to right: at the lowest
/// object, or where the ground was last seen. It is empty without a ground.
std::vector<GroundStretch> free_space_ends(const StixelWorld& world, float farthest_m);

/// The fields of ROS's sensor_msgs/LaserScan. Angles run from right to left, and 0 is straight ahead.
struct LaserScan {
  float angle_min = 0;
  float angle_max = 0;
  float angle_increment = 0;
  float range_min = 0;
  float range_max = 0;
  std::vector<float> ranges{};  ///< It is NaN where nothing is known, and +infinity where all is free.
};

/// The world is calibrated.
LaserScan scan_free_space(const StixelWorld& world, int image_width, float range_max);
/// As .json, or as .csv with a row for each angle.
std::string encode_scan(const Path& path, const LaserScan& scan);

}  // namespace vergence
