// How far a map agrees with those before it, once the camera's motion is taken out.
#pragma once

#include <optional>

#include "gpu/sequence/frame.h"

namespace vergence {

struct FlickerInputs {
  const Picture& left;
  const Picture& right;
  bool is_vertical;
  const OutlierMap& classes;
  const DisparityMap& now;
  const DisparityMap& before;
  StereoHomography to_before;
};

/// The percentage of pixels that jump by over 1 px, or between a value and a hole. A flat or an empty map
/// never jumps, so a textured pixel also counts if it has no value, or one that the two views refute. It is
/// empty if the frames hardly overlap.
std::optional<double> measure_flicker(Device& device, const FlickerInputs& inputs);

/// It is 255 for the consistent pixels that `before` saw at the same place in the world and in the same grey.
Image<uint8_t> mark_still_pixels(Device& device, const SequenceFrame& now, const SequenceFrame& before,
                                 const StereoHomography& to_before);

}  // namespace vergence
