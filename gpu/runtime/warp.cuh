// Reductions of integers over a whole warp, whose result every lane gets.
#pragma once

#include <algorithm>

#include "gpu/runtime/launch.cuh"

namespace vergence {

template <class Integer>
__device__ Integer warp_min(Integer value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, value);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    value = std::min(value, __shfl_xor_sync(kAllLanes, value, distance));
  return value;
#endif
}

__device__ inline int warp_sum(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
#endif
}

}  // namespace vergence
