#pragma once

#include <cuda_runtime.h>

#include <string>

#include "gpu/runtime/error.h"

namespace vergence {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFFU;

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw Error(std::string("The GPU failed (") + cudaGetErrorString(status) +
              "); start again, or use --device cpu.");
}

/// The memory that launch_with_shared gave this block.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<T*>(block_memory);
}

/// Queues a kernel on the calling thread's stream, which is the one that the backend uses.
template <class... Parameters, class... Arguments>
void launch_with_shared(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, size_t shared_bytes,
                        Arguments&&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = threads;
  config.dynamicSmemBytes = shared_bytes;
  config.stream = cudaStreamPerThread;
  check_cuda(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...));
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, Arguments&&... arguments) {
  launch_with_shared(kernel, blocks, threads, 0, std::forward<Arguments>(arguments)...);
}

}  // namespace vergence
