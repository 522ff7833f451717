// Variational refinement of the patches' flow, in the manner of Brox and others (2004).
#pragma once

#include "gpu/superres/flow.h"

namespace vergence {

struct PixelFlow {
  float u;  ///< The pixel lies this far to the right in the reference.
  float v;
};

/// Gives each pixel of a frame a flow of its own. That follows outlines and swaying things, which are finer
/// than a patch, and stays smooth elsewhere. Both devices give the same bits.
Image<PixelFlow> refine_flow(Device& device, const Image<PatchFlow>& patches, const FlowPyramid& frame,
                             const FlowPyramid& reference);

}  // namespace vergence
