// Optical flow by matching patches from coarse to fine, in the manner of Kroeger and others (2016).
#pragma once

#include <vector>

#include "gpu/runtime/image.h"

namespace vergence {

/// Patch (i, j) is centred on the pixel position (4i + 1.5, 4j + 1.5), and overlaps its neighbours by half.
inline constexpr int kFlowPatchSide = 8;
inline constexpr int kFlowPatchStride = 4;

VERGENCE_HD inline float flow_patch_centre(int index) {
  return static_cast<float>(index * kFlowPatchStride) + (kFlowPatchStride - 1) / 2.0F;
}

struct PatchFlow {
  float u;  ///< The patch lies this far to the right in the reference.
  float v;
  /// The inverse covariance of (u, v). It is small for a plain or badly matched patch, and along an edge.
  float xx;
  float xy;
  float yy;
};

/// A pyramid's border of repeated pixels holds a whole patch, so that the loops over a patch need no bounds.
inline constexpr int kFlowBorder = kFlowPatchSide + 1;

/// A grey frame in 8-bit levels and slightly blurred: at its own size, at half of it, and so on.
using FlowPyramid = std::vector<Image<float>>;

/// The grey values run from 0 to 1.
FlowPyramid make_flow_pyramid(Device& device, const Image<float>& grey);

/// Follows each patch of a frame into the reference, which may be shifted by up to a third of its size.
Image<PatchFlow> track_patches(Device& device, const FlowPyramid& frame, const FlowPyramid& reference);

}  // namespace vergence
