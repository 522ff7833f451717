#pragma once

#include "gpu/sequence/frame.h"

namespace vergence {

/// The meeting point of the pixels (x − 1, y − 1) and (x, y). A negative x stands for none.
struct Corner {
  int x;
  int y;
};

/// The best corner of each cell of a grid, by Shi and Tomasi's measure, among the consistent pixels. The
/// cells number about 800, so the corners are spread over the whole view.
Buffer<Corner> find_corners(Device& device, const SequenceFrame& frame);

/// The smaller eigenvalue of a structure tensor.
VERGENCE_HD inline float corner_strength(float xx, float xy, float yy) {
  return (xx + yy - sqrtf((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2;
}

}  // namespace vergence
