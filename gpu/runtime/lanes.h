// Work on a few neighbouring columns, which are the lanes of a vector on a CPU and threads on a GPU.
#pragma once

#include "gpu/runtime/for_each.h"

namespace vergence {

/// Of a group of `kLanes`, how many one call of a step works on.
template <int kLanes>
#ifdef __CUDA_ARCH__
inline constexpr int kOwnLanes = 1;
#else
inline constexpr int kOwnLanes = kLanes;
#endif

/// Calls `step(first_lane, group)` so that each group has all of its lanes.
template <int kLanes, class Step>
void for_each_lane_group(Device& device, int groups, const Step& step) {
  if (groups > 0) for_each(device, device.is_cuda() ? kLanes : 1, groups, step);
}

/// The sum over a group, which all of its lanes must ask for. Both devices add in the same order.
template <int kLanes>
VERGENCE_HD float lane_sum(float* own) {
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
#ifdef __CUDA_ARCH__
    own[0] += __shfl_xor_sync((1U << kLanes) - 1, own[0], distance);
#else
    for (int i = 0; i < distance; ++i) own[i] += own[i + distance];
#endif
  }
  return own[0];
}

}  // namespace vergence
