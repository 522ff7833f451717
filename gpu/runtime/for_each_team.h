// As for_each.h, for steps whose threads work together. A file that includes this is a portable source.
#pragma once

#include "gpu/runtime/for_each.h"
#include "gpu/runtime/team.h"

namespace vergence {

#ifdef __CUDACC__
template <class Step>
__global__ void __launch_bounds__(Step::Members::kThreads) team_kernel(const __grid_constant__ Step step) {
  wait_for_earlier_kernels();
  step(static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y));
}
#endif

/// Has a team of type `Step::Members` call `step(x, y)` for every point of a grid, in any order.
template <class Step>
void for_each_team(Device& device, int width, int height, const Step& step) {
#ifdef __CUDACC__
  if (device.is_cuda())
    return launch_early(device, team_kernel<Step>, dim3(width, height), Step::Members::kThreads, step);
#endif
  device.parallel_for(width * height, [&](int begin, int end) {
    const Step local = step;
    for (int i = begin; i < end; ++i) local(i % width, i / width);
  });
}

}  // namespace vergence
