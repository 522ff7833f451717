#include "gpu/aggregate/aggregate_kernels.h"
#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kLineThreads = 64;
constexpr int kLineBatch = 8;

/// A thread runs along one row or column at one disparity, `max_arm` pixels ahead of what it writes.
/// Rows sum costs; columns sum the rows' sums and counts, and divide.
template <bool Vertical, class In, class Out>
__global__ void __launch_bounds__(kLineThreads)
    line_kernel(const __grid_constant__ CrossJob job, const In* __restrict__ from, Out* __restrict__ to) {
  extern __shared__ uint32_t rings[];
  const VolumeShape& shape = job.shape;
  const int thread = blockIdx.x * kLineThreads + threadIdx.x;
  const int line = thread / shape.stride;
  const int index = thread % shape.stride;
  if (line >= (Vertical ? shape.width : shape.height)) return;

  const int length = Vertical ? shape.height : shape.width;
  const int ring_size = job.ring_size();
  const auto slot = [&](int position) { return (position & (ring_size - 1)) * kLineThreads + threadIdx.x; };
  uint32_t* const sums = rings;
  uint32_t* const counts = rings + ring_size * kLineThreads;
  const auto cell = [&](int position) {
    return (Vertical ? shape.offset(line, position) : shape.offset(position, line)) + index;
  };
  const auto arm_at = [&](int position, int arm) -> int {
    const int x = Vertical ? line : position;
    const int y = Vertical ? position : line;
    return std::min(__ldg(&job.left_arms(x, y, arm)), __ldg(job.right_arms_at(x, y, arm) + index));
  };

  uint32_t sum = 0;
  uint32_t count = 0;
  sums[slot(-2)] = 0;
  if (Vertical) counts[slot(-2)] = 0;
  for (int first = -1; first < length + job.max_arm; first += kLineBatch) {
    uint32_t values[kLineBatch];
    int back[kLineBatch];
    int forth[kLineBatch];
#pragma unroll
    for (int i = 0; i < kLineBatch; ++i) {
      values[i] = from[cell(clamp_index(first + i, length))];
      const int centre = clamp_index(first + i - job.max_arm, length);
      back[i] = arm_at(centre, Vertical ? kUpArm : kLeftArm);
      forth[i] = arm_at(centre, Vertical ? kDownArm : kRightArm);
    }
#pragma unroll
    for (int i = 0; i < kLineBatch; ++i) {
      sums[slot(first + i)] = sum += Vertical ? values[i] >> kCountBits : values[i];
      if (Vertical) counts[slot(first + i)] = count += values[i] & kCountMask;
      const int centre = first + i - job.max_arm;
      if (centre < 0 || centre >= length) continue;
      const int before = slot(centre - back[i] - 1);
      const int last = slot(centre + forth[i]);
      const uint32_t total = sums[last] - sums[before];
      to[cell(centre)] =
          Vertical
              ? __float2int_rn(static_cast<float>(total) / static_cast<float>(counts[last] - counts[before]))
              : total << kCountBits | (back[i] + forth[i] + 1);
    }
  }
}

template <bool Vertical, class In, class Out>
void sum_lines(const CrossJob& job, const In* from, Out* to) {
  const int threads = (Vertical ? job.shape.width : job.shape.height) * job.shape.stride;
  const size_t ring_bytes = (Vertical ? 2 : 1) * job.ring_size() * kLineThreads * sizeof(uint32_t);
  launch_with_shared(line_kernel<Vertical, In, Out>, divide_up(threads, kLineThreads), kLineThreads,
                     ring_bytes, job, from, to);
}

/// A thread takes a group of disparities down a few rows, so that each row's sum serves three means.
template <class Cell>
struct SquareMean {
  static constexpr int kRows = 8;

  VolumeView<const Cell> from;
  Cell* to;

  __device__ void operator()(int group, int band) const {
    const int within_row = group * kGroupCells;
    const int to_left = within_row >= from.stride ? from.stride : 0;
    const int to_right = within_row < (from.width - 1) * from.stride ? from.stride : 0;
    uint32_t sums[3][kGroupCells] = {};
#pragma unroll
    for (int row = 0; row < kRows + 2; ++row) {
      const int y = band * kRows + row - 1;
      const Cell* centre = from.at(0, clamp_index(y, from.height)) + within_row;
      const auto left = CellGroup<Cell>::load(centre - to_left);
      const auto middle = CellGroup<Cell>::load(centre);
      const auto right = CellGroup<Cell>::load(centre + to_right);
      CellGroup<Cell> mean;
#pragma unroll
      for (int i = 0; i < kGroupCells; ++i) {
        sums[row % 3][i] = left.cells[i] + middle.cells[i] + right.cells[i];
        constexpr uint32_t kOneNinth = 0x1C71C71D;
        mean.cells[i] = __umulhi(sums[0][i] + sums[1][i] + sums[2][i] + 4, kOneNinth);
      }
      if (row >= 2 && y <= from.height) mean.store(to + from.offset(0, y - 1) + within_row);
    }
  }
};

}  // namespace

template <class Cell>
void cross_pass_on_gpu(const CrossJob& job, const Cell* from, Cell* to) {
  sum_lines<false>(job, from, job.row_sums);
  sum_lines<true>(job, job.row_sums, to);
}

template <class Cell>
void square_pass_on_gpu(const VolumeView<const Cell>& from, Cell* to) {
  for_each_on_gpu(from.width * from.stride / kGroupCells, divide_up(from.height, SquareMean<Cell>::kRows),
                  SquareMean<Cell>{from, to});
}

template void cross_pass_on_gpu(const CrossJob&, const uint8_t*, uint8_t*);
template void cross_pass_on_gpu(const CrossJob&, const uint16_t*, uint16_t*);
template void square_pass_on_gpu(const VolumeView<const uint8_t>&, uint8_t*);
template void square_pass_on_gpu(const VolumeView<const uint16_t>&, uint16_t*);

}  // namespace vergence
