// Runs a step over images of floats whose borders are mirrored (…cba|abc…). With that border, a symmetric
// filter is its own adjoint. A file that includes this is a portable source, as with for_each.h.
#pragma once

#include <array>
#include <type_traits>

#include "gpu/runtime/for_each.h"
#include "gpu/runtime/image.h"
#include "gpu/superres/sums.h"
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

/// What a step returns: a run's part in each of some sums over the image.
template <size_t Count>
using RunSums = std::array<float, Count>;

template <class Step>
using RunSumsOf = std::invoke_result_t<Step, BorderRun>;

template <class Step>
inline constexpr int kSumCountOf = std::tuple_size_v<RunSumsOf<Step>>;

/// It adds half to half, which the CPU does with vectors.
template <int Length>
VERGENCE_HD float sum_of(const float (&values)[Length]) {
  if constexpr (Length == 1) {
    return values[0];
  } else {
    static_assert(Length % 2 == 0);
    float pairs[Length / 2];
    VERGENCE_VECTORISE
    for (int i = 0; i < Length / 2; ++i) pairs[i] = values[i] + values[i + Length / 2];
    return sum_of(pairs);
  }
}

template <class Sums, size_t Count>
VERGENCE_HD void add_to(Sums& sums, const RunSums<Count>& parts) {
  if constexpr (Count > 0) {
    for (size_t k = 0; k < Count; ++k) sums[k] += parts[k];
  }
}

#ifdef __CUDACC__
inline constexpr int kStencilRun = 4;
inline constexpr int kStencilRows = 8;

/// Stores each sum over a block of kWarpSize × kStencilRows threads, which is taken in a fixed order.
template <size_t Count>
__device__ void store_block_sums(RunSums<Count> sums, const ImageView<double>& parts) {
  __shared__ float of_warp[kStencilRows][Count];
#pragma unroll
  for (size_t k = 0; k < Count; ++k) {
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
      sums[k] += __shfl_down_sync(kAllLanes, sums[k], distance);
    if (threadIdx.x == 0) of_warp[threadIdx.y][k] = sums[k];
  }
  __syncthreads();
  if (threadIdx.x >= Count || threadIdx.y != 0) return;
  double total = 0;
  for (const auto& warp : of_warp) total += warp[threadIdx.x];
  parts(blockIdx.y * gridDim.x + blockIdx.x, threadIdx.x) = total;
}

template <class Step>
__global__ void stencil_kernel(StencilShape shape, const __grid_constant__ Step step,
                               ImageView<double> parts) {
  wait_for_earlier_kernels();
  const int first = blockIdx.x * kStencilRun * kWarpSize;
  const int x = first + threadIdx.x;
  const int row = blockIdx.y * kStencilRows + threadIdx.y;
  RunSumsOf<Step> sums{};
  if (row < shape.height * shape.channels) {
    if (shape.is_inner_row(row) && first >= shape.reach_x &&
        first + kStencilRun * kWarpSize <= shape.width - shape.reach_x) {
      sums = step(InnerRun<kStencilRun, kWarpSize>{row * shape.width + x, shape.width});
    } else {
      const int end = std::min(shape.width, first + kStencilRun * kWarpSize);
      for (int column = x; column < end; column += kWarpSize) {
        const bool is_inner =
            shape.is_inner_row(row) && column >= shape.reach_x && column < shape.width - shape.reach_x;
        add_to(sums, is_inner ? step(InnerRun<1, 1>{row * shape.width + column, shape.width})
                              : step(BorderRun(shape, column, row)));
      }
    }
  }
  if constexpr (kSumCountOf < Step >> 0) store_block_sums(sums, parts);
}
#endif

template <class Step>
void stencil_row_on_cpu(const StencilShape& shape, const Step& step, int row,
                        const ImageView<double>& parts) {
  constexpr int kRun = 32;
  std::array<double, kSumCountOf<Step>> sums{};
  int x = 0;
  if (shape.is_inner_row(row)) {
    for (; x < std::min(shape.reach_x, shape.width); ++x) add_to(sums, step(BorderRun(shape, x, row)));
    const int end = shape.width - shape.reach_x;
    for (; x + kRun <= end; x += kRun)
      add_to(sums, step(InnerRun<kRun, 1>{row * shape.width + x, shape.width}));
    for (; x < end; ++x) add_to(sums, step(InnerRun<1, 1>{row * shape.width + x, shape.width}));
  }
  for (; x < shape.width; ++x) add_to(sums, step(BorderRun(shape, x, row)));
  for (int k = 0; const double sum : sums) parts(row, k++) = sum;
}

/// Calls `step(run)` for runs that cover every channel, and gives the parts of the RunSums that it returns.
template <class Step>
SumParts for_each_run(Device& device, const StencilShape& shape, const Step& step) {
  const auto make_parts = [&](int count) {
    return kSumCountOf<Step> > 0 ? SumParts(device, count, kSumCountOf<Step>) : SumParts();
  };
#ifdef __CUDACC__
  if (device.is_cuda()) {
    const dim3 blocks(divide_up(shape.width, kStencilRun * kWarpSize), divide_up(shape.rows(), kStencilRows));
    SumParts parts = make_parts(blocks.x * blocks.y);
    launch_early(device, stencil_kernel<Step>, blocks, dim3(kWarpSize, kStencilRows), shape, step,
                 parts.writable());
    return parts;
  }
#endif
  SumParts parts = make_parts(shape.rows());
  device.parallel_for(shape.rows(), [&](int begin, int end) {
    const Step local = step;
    for (int row = begin; row < end; ++row) stencil_row_on_cpu(shape, local, row, parts.writable());
  });
  return parts;
}

}  // namespace vergence
