// The cross-shaped support regions of Zhang, Lu and Lafruit (2009).
#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

inline constexpr int kMaxArm = 31;

/// The channels of an arms image.
enum Arm { kLeftArm, kRightArm, kUpArm, kDownArm };

struct ArmSettings {
  int threshold = 20;  ///< In 8-bit grey levels.
  int max_arm = 5;     ///< From 1 to kMaxArm.
};

/// Each arm reaches the next pixel, even one just beyond the border, and then grows while the grey
/// difference from the centre stays under the threshold.
Image<uint8_t> find_arms(Device& device, const Picture& grey, ArmSettings settings);

}  // namespace vergence
