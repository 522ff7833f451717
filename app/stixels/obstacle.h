#pragma once

#include <cmath>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "app/core/path.h"

namespace vergence {

/// Stixels that belong together. Its axes lie in the ground, with x to the right of the left camera and z
/// ahead. What is not known is NaN.
struct Obstacle {
  /// Its thousands are the frame in which it was first seen, so no two runs over a sequence give one id to
  /// different things.
  int64_t id = 0;
  float x_m = 0;  ///< Of its middle.
  float z_m = 0;  ///< Of its near side.
  float width_m = 0;
  float height_m = 0;
  float vx_mps = NAN;  ///< Over the ground.
  float vz_mps = NAN;
  float ttc_s = NAN;  ///< Until it is level with the camera, if it surely comes closer.
  float z_margin_m = NAN;
  float speed_margin_mps = NAN;
  cv::Rect box{};  ///< In the left view.
  /// These are known without a frame rate too. Neither holds until it has been followed over two frames.
  bool is_moving = false;
  bool is_still = false;

  float speed_mps() const { return std::hypot(vx_mps, vz_mps); }
};

/// As .csv or .json.
std::string encode_obstacles(const Path& path, const std::vector<Obstacle>& obstacles);

}  // namespace vergence
