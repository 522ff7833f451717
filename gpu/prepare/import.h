// Makes pictures out of pixels that lie in a device's memory as another program arranged them.
#pragma once

#include <array>

#include "gpu/runtime/image.h"

namespace vergence {

enum class SampleType { UInt8, UInt16, Float32 };

/// Grey, or blue, green and red. The steps are in bytes, and may be negative.
struct StridedPixels {
  const std::byte* data;
  int width;
  int height;
  int channels;
  SampleType type;
  ptrdiff_t row_step;
  ptrdiff_t pixel_step;
  ptrdiff_t channel_step;

  template <class Sample>
  VERGENCE_HD Sample at(int x, int y, int channel) const {
    return *reinterpret_cast<const Sample*>(data + y * row_step + x * pixel_step + channel * channel_step);
  }
};

/// Scales both views alike, by the range in use: all of 8 bits, as many of 16 bits as are needed, and for
/// floats from 0, or the least value below it, to the largest. What is not finite counts as 0. The pictures'
/// memory is lent.
std::array<Picture, 2> import_views(Device& device, const std::array<StridedPixels, 2>& views);

}  // namespace vergence
