#pragma once

#include <cmath>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "app/core/finding.h"
#include "gpu/stixels/stixels.h"

namespace vergence {

inline constexpr std::array<std::string_view, 3> kStixelClassNames = {"ground", "object", "sky"};

struct Stixel {
  StixelClass kind;
  int x;
  int width;
  int top;  ///< Rows count from the top, both ends included.
  int bottom;
  float disparity;   ///< An object's in its middle, the ground's at `bottom`, and that of infinity for sky.
  float distance_m;  ///< Along the ground. It is NaN for sky, and without a calibration.
  float height_m;    ///< It is NaN except for objects, and those need a calibration.
};

struct StixelWorld {
  std::vector<Stixel> stixels;  ///< They run from left to right, and from the top down in each column.
  bool is_calibrated = false;
  StixelCamera camera;  ///< Without a calibration this is a stand-in, whose metres mean nothing.
  std::optional<GroundPlane> ground;
  Findings notices;  ///< They say what is missing, such as a calibration or a ground.

  /// How far ahead the point at this pixel is, in metres: along the ground, or without one along the optical
  /// axis. It is NaN at infinity and without a calibration.
  float distance_at(float column, float row, float disparity) const {
    const float shift = disparity + camera.doffs;
    if (!is_calibrated || shift <= 0) return NAN;
    return ground ? static_cast<float>(
                        distance_along(*ground, camera, column - camera.cx, row - camera.cy, shift))
                  : camera.focal * camera.baseline / shift;
  }

  /// Turns the camera's axes into those of the ground: right, down and ahead. Without a ground they stay.
  cv::Matx33f levelling() const;
  /// The point at a pixel in those axes, in metres from the camera.
  cv::Vec3f level_point(float column, float row, float disparity) const;
  /// The pose is empty if no ground was found. Without a calibration, only its roll is true.
  std::optional<GroundPose> pose() const {
    return ground ? std::optional(pose_of(*ground, camera)) : std::nullopt;
  }
};

using SharedStixels = std::shared_ptr<const StixelWorld>;

/// The lowest object of each column that has one, from left to right.
std::vector<Stixel> lowest_objects(const StixelWorld& world);

}  // namespace vergence
