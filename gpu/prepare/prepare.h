#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

/// Rec. 601. The weights sum to 256, so a grey image saved as colour comes out unchanged.
VERGENCE_HD inline uint16_t luma(int red, int green, int blue) {
  return (77 * red + 150 * green + 29 * blue + 128) >> 8;
}

/// The luma, in the picture's full 16 bits.
Picture to_grey(Device& device, const Picture& picture);

/// In a Picture's units.
struct GreyMoments {
  double mean;
  double deviation;
};

/// The one GreyMoments stays on the device, where later steps read it, so that the host need not wait.
Buffer<GreyMoments> grey_moments(Device& device, const Picture& grey);

/// Flips a picture, or a map of indices, left to right.
template <class T>
Image<T> mirror(Device& device, const Image<T>& image);

/// The largest difference over the channels between two pixels.
VERGENCE_HD inline int colour_step(const ImageView<const uint16_t>& picture, int x, int y, int other_x,
                                   int other_y) {
  int step = std::abs(picture(x, y) - picture(other_x, other_y));
  if (picture.channels == 1) return step;
  step = std::max(step, std::abs(picture(x, y, 1) - picture(other_x, other_y, 1)));
  return std::max(step, std::abs(picture(x, y, 2) - picture(other_x, other_y, 2)));
}

}  // namespace vergence
