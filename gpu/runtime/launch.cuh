#pragma once

#include <cuda_runtime.h>

#include <string>

#include "gpu/runtime/device.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/gpu_scope.h"

namespace vergence {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFFU;

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw Error(std::string("The GPU failed (") + cudaGetErrorString(status) + "), so start again.",
              {{"device", {"cpu"}}});
}

/// The memory that launch_with_shared gave this block.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<T*>(block_memory);
}

/// The first call of a kernel that launch_early starts.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// The stream of this thread's launches and copies. Only Backend::run_on changes it.
inline thread_local cudaStream_t current_stream = cudaStreamPerThread;

inline cudaLaunchConfig_t launch_config(dim3 blocks, dim3 threads, size_t shared_bytes = 0) {
  return {blocks, threads, shared_bytes, current_stream, nullptr, 0};
}

template <class... Parameters, class... Arguments>
void launch_with_shared(Device& device, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                        size_t shared_bytes, Arguments&&... arguments) {
  const GpuScope scope(*device.backend().gpu());
  const cudaLaunchConfig_t config = launch_config(blocks, threads, shared_bytes);
  check_cuda(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...));
}

/// Lets a short kernel be set up while the one before it still runs.
template <class... Parameters, class... Arguments>
void launch_early(Device& device, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                  Arguments&&... arguments) {
  const GpuHandle& gpu = *device.backend().gpu();
  const GpuScope scope(gpu);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = launch_config(blocks, threads);
  config.attrs = &early;
  config.numAttrs = gpu.can_launch_early ? 1 : 0;
  check_cuda(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...));
}

template <class... Parameters, class... Arguments>
void launch(Device& device, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
            Arguments&&... arguments) {
  launch_with_shared(device, kernel, blocks, threads, 0, std::forward<Arguments>(arguments)...);
}

}  // namespace vergence
