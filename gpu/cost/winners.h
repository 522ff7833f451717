// What every matcher hands on.
#pragma once

#include "gpu/runtime/image.h"
#include "gpu/runtime/volume.h"

namespace vergence {

/// A disparity that belief propagation kept to the end.
struct Candidate {
  int index;
  float data_cost;
  float belief;
};

/// The cheapest disparity of each pixel, as an index into the range; the lowest on a tie.
struct Winners {
  DisparityRange range;
  Image<int16_t> left;
  Image<int16_t> right;     ///< −1 where no disparity leads into the left image. BP leaves it empty.
  Image<float> offset;      ///< From the left winner to the vertex of the parabola through its neighbours.
  Image<float> confidence;  ///< Empty unless asked for.
  Image<Candidate> candidates{};  ///< Likewise; a channel for each.

  size_t bytes() const {
    return left.bytes() + right.bytes() + offset.bytes() + confidence.bytes() + candidates.bytes();
  }
};

/// The vertex of the parabola through three costs, relative to the middle one.
VERGENCE_HD inline float parabola_offset(int before, int at, int after) {
  const int curvature = before + after - 2 * at;
  return curvature > 0 ? static_cast<float>(before - after) / static_cast<float>(2 * curvature) : 0.0F;
}

/// From 0 to 1, given the best cost and the best more than a pixel away, which is infinite if there is none.
VERGENCE_HD inline float confidence_of(float best, float rival) {
  return rival > 0 ? 1 - best / rival : 0.0F;
}

}  // namespace vergence
