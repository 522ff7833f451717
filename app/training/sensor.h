// Turns ideal light into what two real, slightly unequal cameras would record.
#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "app/synthetic/random.h"

namespace vergence {

enum class Footage {
  Indoor,
  Outdoor,     ///< Often with a steep tone curve, deep shadows and a burnt-out sky.
  Infrared,    ///< Grey, and often dark.
  Photograph,  ///< It has been through a camera already, so it is spoilt less.
};

/// Takes linear blue, green and red at any scale, for the left and the right view. The cameras differ in
/// gain, gamma, tint, blur, shading and noise; some pairs are grey, demosaiced, sharpened or JPEG-coded,
/// and some have bands of rows that are blown out or dim.
std::array<cv::Mat3b, 2> record_views(const std::array<cv::Mat3f, 2>& light, Footage footage, Random& random);

}  // namespace vergence
