// What the lanes of a warp do together. Every lane gets the result of a reduction.
#pragma once

#include <algorithm>
#include <cstdint>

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

/// The warp's place in a block of one dimension. After the reduction, the compiler knows that all lanes
/// agree.
__device__ inline int warp_index() {
  return warp_min(static_cast<int>(threadIdx.x) / kWarpSize);
}

/// Brings a cache line into the L2 cache.
__device__ inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// Likewise `bytes` from `first` on, as far as a line for each lane reaches.
__device__ inline void prefetch_as_warp(const void* first, uint32_t bytes) {
  constexpr int kLineBytes = 128;
  prefetch(static_cast<const char*>(first) + std::min(threadIdx.x % kWarpSize * kLineBytes, bytes - 1));
}

}  // namespace vergence
