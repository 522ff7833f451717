#include "gpu/aggregate/aggregate_kernels.h"
#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kLineThreads = 64;
constexpr int kLineBatch = 8;

/// One row or column at one disparity, with its running sums. Rows sum costs; columns sum the rows' sums
/// and counts, and divide.
template <bool Vertical>
struct RunningLine {
  const CrossJob& job;
  int line;
  int index;
  int ring_size = job.ring_size();
  uint32_t* sums = dynamic_shared<uint32_t>();
  uint32_t* counts = sums + ring_size * kLineThreads;
  uint32_t sum = 0;
  uint32_t count = 0;

  __device__ int slot(int position) const {
    return (position & (ring_size - 1)) * kLineThreads + threadIdx.x;
  }

  __device__ size_t cell(int position) const {
    return (Vertical ? job.shape.offset(line, position) : job.shape.offset(position, line)) + index;
  }

  /// Side 0 looks back along the line, and side 1 ahead.
  __device__ int arm(int position, int side) const {
    const int x = Vertical ? line : position;
    const int y = Vertical ? position : line;
    const int which = (Vertical ? kUpArm : kLeftArm) + side;
    return std::min(__ldg(&job.left_arms(x, y, which)), __ldg(job.right_arms_at(x, y, which) + index));
  }

  __device__ void add(int position, uint32_t value) {
    sums[slot(position)] = sum += Vertical ? value >> kCountBits : value;
    if (Vertical) counts[slot(position)] = count += value & kCountMask;
  }

  __device__ uint32_t result(int centre, int back, int forth) const {
    const int before = slot(centre - back - 1);
    const int last = slot(centre + forth);
    const uint32_t total = sums[last] - sums[before];
    return Vertical
               ? __float2int_rn(static_cast<float>(total) / static_cast<float>(counts[last] - counts[before]))
               : total << kCountBits | (back + forth + 1);
  }
};

/// A thread runs along a line, `max_arm` pixels ahead of what it writes.
template <bool Vertical, class In, class Out>
__global__ void __launch_bounds__(kLineThreads)
    line_kernel(const __grid_constant__ CrossJob job, const In* __restrict__ from, Out* __restrict__ to) {
  const int thread = blockIdx.x * kLineThreads + threadIdx.x;
  RunningLine<Vertical> running{job, thread / job.shape.stride, thread % job.shape.stride};
  if (running.line >= (Vertical ? job.shape.width : job.shape.height)) return;

  const int length = Vertical ? job.shape.height : job.shape.width;
  running.add(-2, 0);
  for (int first = -1; first < length + job.max_arm; first += kLineBatch) {
    uint32_t values[kLineBatch];
    int back[kLineBatch];
    int forth[kLineBatch];
#pragma unroll
    for (int i = 0; i < kLineBatch; ++i) {
      values[i] = from[running.cell(clamp_index(first + i, length))];
      back[i] = running.arm(clamp_index(first + i - job.max_arm, length), 0);
      forth[i] = running.arm(clamp_index(first + i - job.max_arm, length), 1);
    }
#pragma unroll
    for (int i = 0; i < kLineBatch; ++i) {
      running.add(first + i, values[i]);
      const int centre = first + i - job.max_arm;
      if (centre >= 0 && centre < length)
        to[running.cell(centre)] = running.result(centre, back[i], forth[i]);
    }
  }
}

template <bool Vertical, class In, class Out>
void sum_lines(Device& device, const CrossJob& job, const In* from, Out* to) {
  const int threads = (Vertical ? job.shape.width : job.shape.height) * job.shape.stride;
  const size_t ring_bytes = (Vertical ? 2 : 1) * job.ring_size() * kLineThreads * sizeof(uint32_t);
  launch_with_shared(device, line_kernel<Vertical, In, Out>, divide_up(threads, kLineThreads), kLineThreads,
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
void cross_pass_on_gpu(Device& device, const CrossJob& job, const Cell* from, Cell* to) {
  sum_lines<false>(device, job, from, job.row_sums);
  sum_lines<true>(device, job, job.row_sums, to);
}

template <class Cell>
void square_pass_on_gpu(Device& device, const VolumeView<const Cell>& from, Cell* to) {
  for_each_on_gpu(device, from.width * from.stride / kGroupCells,
                  divide_up(from.height, SquareMean<Cell>::kRows), SquareMean<Cell>{from, to});
}

template void cross_pass_on_gpu(Device&, const CrossJob&, const uint8_t*, uint8_t*);
template void cross_pass_on_gpu(Device&, const CrossJob&, const uint16_t*, uint16_t*);
template void square_pass_on_gpu(Device&, const VolumeView<const uint8_t>&, uint8_t*);
template void square_pass_on_gpu(Device&, const VolumeView<const uint16_t>&, uint16_t*);

}  // namespace vergence
