// Runs a step over images of floats whose borders are mirrored (…cba|abc…). With that border, a symmetric
// filter is its own adjoint. A file that includes this is a portable source, as with for_each.h.
#pragma once

#include <numeric>

#include "gpu/runtime/for_each.h"
#include "gpu/runtime/image.h"
#include "gpu/superres/taps.h"

namespace vergence {

struct StencilShape {
  int width;
  int height;
  int channels;
  int reach_x;
  int reach_y;

  template <class T>
  StencilShape(const Image<T>& image, int across, int down)
      : width(image.width()),
        height(image.height()),
        channels(image.channels()),
        reach_x(across),
        reach_y(down) {}

  int rows() const { return height * channels; }
  VERGENCE_HD bool is_inner_row(int row) const {
    const int y = row % height;
    return y >= reach_y && y < height - reach_y;
  }
};

/// Pixels of one row whose neighbours are all inside. A step loops over them, and that loop is vectorised.
template <int Length, int Spacing>
struct InnerRun {
  static constexpr int kLength = Length;
  int start;
  int width;

  template <class T>
  VERGENCE_HD T& operator()(T* image, int i, int dx = 0, int dy = 0) const {
    return (image + (start + dy * width + dx))[i * Spacing];
  }
};

/// A run of one pixel, anywhere.
struct BorderRun {
  static constexpr int kLength = 1;
  int x;
  int y;
  int plane;
  int width;
  int height;

  VERGENCE_HD BorderRun(const StencilShape& shape, int column, int row)
      : x(column),
        y(row % shape.height),
        plane((row - y) * shape.width),
        width(shape.width),
        height(shape.height) {}

  template <class T>
  VERGENCE_HD T& operator()(T* image, int /*i*/, int dx = 0, int dy = 0) const {
    return image[plane + mirror_index(y + dy, height) * width + mirror_index(x + dx, width)];
  }
};

template <int Length>
VERGENCE_HD float sum_of(const float (&values)[Length]) {
  float sum = 0;
  for (int i = 0; i < Length; ++i) sum += values[i];
  return sum;
}

#ifdef __CUDACC__
inline constexpr int kStencilRun = 4;
inline constexpr int kStencilRows = 8;

/// The sum over a block of kWarpSize × kStencilRows threads, in its first thread and in a fixed order.
__device__ inline double block_sum(double value) {
  __shared__ double of_warp[kStencilRows];
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(kAllLanes, value, distance);
  if (threadIdx.x == 0) of_warp[threadIdx.y] = value;
  __syncthreads();
  if (threadIdx.x != 0 || threadIdx.y != 0) return 0;
  for (int warp = 1; warp < kStencilRows; ++warp) value += of_warp[warp];
  return value;
}

template <class Step>
__global__ void stencil_kernel(StencilShape shape, const __grid_constant__ Step step, double* sums) {
  wait_for_earlier_kernels();
  const int first = blockIdx.x * kStencilRun * kWarpSize;
  const int x = first + threadIdx.x;
  const int row = blockIdx.y * kStencilRows + threadIdx.y;
  float sum = 0;
  if (row < shape.height * shape.channels) {
    if (shape.is_inner_row(row) && first >= shape.reach_x &&
        first + kStencilRun * kWarpSize <= shape.width - shape.reach_x) {
      sum = step(InnerRun<kStencilRun, kWarpSize>{row * shape.width + x, shape.width});
    } else {
      const int end = std::min(shape.width, first + kStencilRun * kWarpSize);
      for (int column = x; column < end; column += kWarpSize) {
        const bool is_inner =
            shape.is_inner_row(row) && column >= shape.reach_x && column < shape.width - shape.reach_x;
        sum += is_inner ? step(InnerRun<1, 1>{row * shape.width + column, shape.width})
                        : step(BorderRun(shape, column, row));
      }
    }
  }
  if (sums == nullptr) return;
  const double total = block_sum(sum);
  if (threadIdx.x == 0 && threadIdx.y == 0) sums[blockIdx.y * gridDim.x + blockIdx.x] = total;
}

template <class T>
__global__ void total_kernel(const T* sums, int count, T* total) {
  wait_for_earlier_kernels();
  T sum = 0;
  VERGENCE_UNROLL_BY_8
  for (int i = threadIdx.y * kWarpSize + threadIdx.x; i < count; i += kWarpSize * kStencilRows)
    sum += sums[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0 && threadIdx.y == 0) *total = sum;
}

template <class Step>
void for_each_run_on_gpu(Device& device, const StencilShape& shape, const Step& step, double* total) {
  const dim3 blocks(divide_up(shape.width, kStencilRun * kWarpSize), divide_up(shape.rows(), kStencilRows));
  const dim3 threads(kWarpSize, kStencilRows);
  Buffer<double> sums;
  if (total != nullptr) sums = Buffer<double>(device, blocks.x * blocks.y);
  launch_early(device, stencil_kernel<Step>, blocks, threads, shape, step, sums.data());
  if (total != nullptr)
    launch_early(device, total_kernel<double>, 1, threads, sums.data(), sums.size(), total);
}
#endif

template <class Step>
double stencil_row_on_cpu(const StencilShape& shape, const Step& step, int row) {
  constexpr int kRun = 32;
  double sum = 0;
  int x = 0;
  if (shape.is_inner_row(row)) {
    for (; x < std::min(shape.reach_x, shape.width); ++x) sum += step(BorderRun(shape, x, row));
    const int end = shape.width - shape.reach_x;
    for (; x + kRun <= end; x += kRun) sum += step(InnerRun<kRun, 1>{row * shape.width + x, shape.width});
    for (; x < end; ++x) sum += step(InnerRun<1, 1>{row * shape.width + x, shape.width});
  }
  for (; x < shape.width; ++x) sum += step(BorderRun(shape, x, row));
  return sum;
}

/// Calls `step(run)` for runs that cover every channel. The sum of what it returns goes to `total`, in the
/// device's memory, unless that is null; on one device it is the same every time.
template <class Step>
void for_each_run(Device& device, const StencilShape& shape, const Step& step, double* total = nullptr) {
#ifdef __CUDACC__
  if (device.is_cuda()) return for_each_run_on_gpu(device, shape, step, total);
#endif
  std::vector<double> sums(shape.rows());
  device.parallel_for(shape.rows(), [&](int begin, int end) {
    const Step local = step;
    for (int row = begin; row < end; ++row) sums[row] = stencil_row_on_cpu(shape, local, row);
  });
  if (total != nullptr) *total = std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// The same, and waits for the sum.
template <class Step>
double sum_over_runs(Device& device, const StencilShape& shape, const Step& step) {
  Buffer<double> total(device, 1);
  for_each_run(device, shape, step, total.data());
  return total.download().front();
}

}  // namespace vergence
