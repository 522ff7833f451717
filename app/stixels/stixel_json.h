#pragma once

#include "app/core/numbers.h"
#include "app/params/parameter_json.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// To a thousandth. What is not known is an empty cell, or null.
inline std::string cell_of_measure(float value) {
  return std::isfinite(value) ? fixed_text(value, 3) : "";
}
inline Json json_of_measure(float value) {
  return std::isfinite(value) ? Json(std::round(1000.0 * value) / 1000) : Json();
}

/// What is not known is null.
inline Json json_of_ground(const StixelWorld& world) {
  const std::optional<GroundPose> pose = world.pose();
  const bool is_metric = pose && world.is_calibrated;
  Json ground = {{"found", pose.has_value()},
                 {"height_m", is_metric ? Json(pose->height) : Json()},
                 {"pitch_deg", is_metric ? Json(pose->pitch) : Json()},
                 {"roll_deg", pose ? Json(pose->roll) : Json()}};
  if (world.ground) {
    ground["plane"] = {world.ground->a, world.ground->b,
                       world.ground->at(-world.camera.cx, -world.camera.cy) - world.camera.doffs};
  }
  return ground;
}

}  // namespace vergence
