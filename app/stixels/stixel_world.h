#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/stixels/stixels.h"

namespace vergence {

inline constexpr std::array<std::string_view, 3> kStixelClassNames = {"ground", "object", "sky"};

struct Stixel {
  StixelClass kind;
  int x;
  int width;
  int top;  ///< Rows count from the top, both ends included.
  int bottom;
  float disparity;   ///< An object's mean, the ground's at `bottom`, and that of infinity for sky.
  float distance_m;  ///< NaN for sky, and without calibration.
  float height_m;    ///< NaN but for objects with calibration.
};

struct StixelWorld {
  std::vector<Stixel> stixels;  ///< From left to right, and from the top down in each column.
  bool is_calibrated = false;
  StixelCamera camera;  ///< Without calibration a stand-in, whose metres mean nothing.
  std::optional<GroundPlane> ground;
  std::vector<std::string> notices;  ///< What is missing.

  /// Empty without a ground. Without calibration, only the roll is true.
  std::optional<GroundPose> pose() const {
    return ground ? std::optional(pose_of(*ground, camera)) : std::nullopt;
  }
};

using SharedStixels = std::shared_ptr<const StixelWorld>;

}  // namespace vergence
