// Walks all stored directions in one launch, with a warp for each line of pixels.
#include "gpu/sgm/line_walker.cuh"

namespace vergence {
namespace {

constexpr int kLinesPerBlock = 4;

template <int K, class Cell, bool EdgesInBoth>
__global__ void __launch_bounds__(kLinesPerBlock* kWarpSize)
    walk_kernel(const __grid_constant__ PathJob job, const Planes<Cell> planes) {
  // Horizontal lines are the longest, so they get the first blocks.
  int line = static_cast<int>(blockIdx.x * kLinesPerBlock + threadIdx.x / kWarpSize);
  int plane = planes.count - 1;
  for (; plane >= 0 && line >= line_count(job.directions[plane], planes); --plane) {
    line -= line_count(job.directions[plane], planes);
  }
  if (plane < 0) return;

  walk_and_store<EdgesInBoth>(job, job.directions[plane], LaneShare<K>(planes), line, planes.plane(plane));
}

}  // namespace

template <class Cell>
void walk_paths_on_gpu(Device& device, const PathJob& job, const Planes<Cell>& planes) {
  int lines = 0;
  for (int i = 0; i < planes.count; ++i) lines += line_count(job.directions[i], planes);
  with_lane_share(planes.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    const auto kernel = job.right_edges.data != nullptr ? walk_kernel<kShare, Cell, sizeof(Cell) == 2>
                                                        : walk_kernel<kShare, Cell, false>;
    launch(device, kernel, divide_up(lines, kLinesPerBlock), kLinesPerBlock * kWarpSize, job, planes);
  });
}

template void walk_paths_on_gpu(Device&, const PathJob&, const Planes<uint8_t>&);
template void walk_paths_on_gpu(Device&, const PathJob&, const Planes<uint16_t>&);

}  // namespace vergence
