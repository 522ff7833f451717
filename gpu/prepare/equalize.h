#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

/// Maps every channel through the cumulative histogram of the picture's grey, so that the
/// brightest grey becomes white and each level is as common as another.
Picture equalize(Device& device, const Picture& picture);

}  // namespace vergence
