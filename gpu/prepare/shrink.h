// Cuts an area out of a view, and makes it smaller by a whole factor.
#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

/// Each new pixel is the mean of `factor` × `factor` old ones. The size is rounded up.
Picture shrink_picture(Device& device, const Picture& picture, PixelArea area, int factor);

/// A new pixel is set if all its old ones are set in `valid` and none in `ignored`. Either may be empty.
Image<uint8_t> shrink_mask(Device& device, const Image<uint8_t>& valid, const Image<uint8_t>& ignored,
                           PixelArea area, int factor);

}  // namespace vergence
