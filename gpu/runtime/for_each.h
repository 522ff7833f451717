// Runs one function body on either device. A file that includes this is listed among the
// portable sources in gpu/CMakeLists.txt, so that nvcc compiles it when there is one.
#pragma once

#include "gpu/runtime/device.h"
#include "gpu/runtime/portable.h"

#ifdef __CUDACC__
#include "gpu/runtime/launch.cuh"
#endif

namespace vergence {

#ifdef __CUDACC__
template <class Step>
__global__ void for_each_kernel(int width, int height, const __grid_constant__ Step step) {
  wait_for_earlier_kernels();
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) step(x, y);
}

/// With smaller blocks, light steps wait for the GPU to hand them out. A step with many registers, or whose
/// threads take very unequal times, asks for smaller ones with a `kBlockRows` of its own.
template <class Step>
inline constexpr int kBlockRowsOf = 8;
template <class Step>
requires(Step::kBlockRows > 0) inline constexpr int kBlockRowsOf<Step> = Step::kBlockRows;

template <class Step>
void for_each_on_gpu(Device& device, int width, int height, const Step& step) {
  constexpr int kRows = kBlockRowsOf<Step>;
  launch_early(device, for_each_kernel<Step>, dim3(divide_up(width, kWarpSize), divide_up(height, kRows)),
               dim3(kWarpSize, kRows), width, height, step);
}
#else
static_assert(!kBuiltWithCuda, "List this file among the portable sources.");
#endif

/// Calls `step(x, y)` for every point of a grid, in any order. `Step` is a struct, because nvcc
/// calls a host-and-device lambda through a pointer on the host.
template <class Step>
void for_each(Device& device, int width, int height, const Step& step) {
#ifdef __CUDACC__
  if (device.is_cuda()) return for_each_on_gpu(device, width, height, step);
#endif
  device.parallel_for(height, [&](int begin, int end) {
    // Local copies cannot alias the step's stores, so they stay in registers.
    const Step local = step;
    const int columns = width;
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < columns; ++x) local(x, y);
    }
  });
}

}  // namespace vergence
