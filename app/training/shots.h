// Ideal stereo views with their truth, rendered or cut from a real pair, before any camera has spoilt them.
#pragma once

#include <vector>

#include "app/training/sensor.h"
#include "gpu/runtime/buffer.h"
#include "gpu/trace/scene.h"

namespace vergence {

struct Shot {
  std::array<cv::Mat3f, 2> light;  ///< Linear blue, green and red.
  cv::Mat1f truth;                 ///< +infinity where unknown.
  Footage footage;
  int least_disparity;  ///< Where a user would start the range.
};

struct RealPair {
  cv::Mat3b left;
  cv::Mat3b right;
  cv::Mat1f truth;  ///< +infinity where unknown.
};

/// The pixels of a trace::Album of some of the left views.
std::vector<uint8_t> album_pixels(const std::vector<RealPair>& pairs);

/// A random room, street or garden, whose disparities fit a range of `count`.
Shot render_shot(Device& device, trace::Album album, cv::Size size, int count, Random& random);

/// A random crop, which is scaled, slanted and shifted so that most of its disparities fit a range of
/// `count`.
Shot crop_shot(const RealPair& pair, cv::Size size, int count, Random& random);

}  // namespace vergence
