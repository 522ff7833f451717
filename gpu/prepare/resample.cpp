#include "gpu/prepare/resample.h"

#include "gpu/runtime/for_each.h"

namespace vergence {

Picture resample(Device& device, const Picture& picture, const Image<Position>& positions,
                 const Image<uint8_t>& valid) {
  Picture resampled = Picture::lent(device, positions.width(), positions.height(), picture.channels());
  for_each(device, resampled.width(), resampled.height(),
           Resample{picture.view(), positions.view(), valid.view(), resampled.writable()});
  return resampled;
}

}  // namespace vergence
