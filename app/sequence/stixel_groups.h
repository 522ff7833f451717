// Which stixels make one object.
#pragma once

#include "app/params/parameters.h"
#include "app/stixels/obstacle.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// The stixels of each object, from left to right. The world is calibrated.
std::vector<std::vector<Stixel>> group_stixels(const StixelWorld& world, const Parameters& parameters);
/// The place and the size of such a group.
Obstacle measure_group(const StixelWorld& world, const std::vector<Stixel>& group);

}  // namespace vergence
