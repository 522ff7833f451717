#pragma once

#include "app/input/input.h"
#include "gpu/prepare/resample.h"

namespace vergence {

/// Does on a device what was done to one frame on the host, for the later frames of its rig.
class DeviceRig {
 public:
  /// The frame's cameras stand side by side, and it was no Bayer mosaic.
  DeviceRig(Device& device, const Frame& frame);

  /// Takes the views as they were recorded, in lent memory, and gives a pair whose pixels stay on the device.
  SharedPair apply_to(std::array<Picture, 2> views) const;

 private:
  Device& device_;
  StereoPair without_pixels_;
  std::array<std::vector<Image<Position>>, 2> warps_;
  std::array<Image<uint8_t>, 2> masks_;
};

}  // namespace vergence
