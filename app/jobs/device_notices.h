#pragma once

#include "app/core/finding.h"
#include "gpu/runtime/device.h"

namespace vergence {

/// Says so if the device was to be a GPU where there is one, and is the CPU.
inline Findings notices_of(const Device& device) {
  if (device.notice().empty()) return {};
  return {{"cpu_fallback", device.notice()}};
}

}  // namespace vergence
