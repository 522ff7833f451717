// Walks all stored directions in one launch, with a warp for each line of pixels.
#include "gpu/sgm/warp_path.cuh"

namespace vergence {
namespace {

constexpr int kLinesPerBlock = 4;

/// Rows for a horizontal direction. Other lines run the image's height and wrap around its sides,
/// where a new path starts, so that all are equally long.
VERGENCE_HD int line_count(const Direction& direction, const VolumeShape& shape) {
  return direction.dy == 0 ? shape.height : shape.width;
}

/// The next `Steps` pixels of a line. Lane j looks after step j's position and edge.
template <int K, int Steps>
struct Stretch {
  LaneCells<K, uint8_t> costs[Steps];
  int x;
  int y;
  int pixel;
  bool starts_path;
  uint8_t edge_flags;

  __device__ Stretch(const PathJob& job, const Direction& direction, const LaneShare<K>& share, int line,
                     int first_step, int length) {
    const int width = job.cost.width;
    const int step = std::min(first_step + share.lane % Steps, length - 1);
    if (direction.dy == 0) {
      x = direction.dx > 0 ? step : width - 1 - step;
      y = line;
    } else {
      x = direction.dx == 0 ? line : (line + step) % width;
      if (direction.dx < 0) x = width - 1 - x;
      y = direction.dy > 0 ? step : length - 1 - step;
    }
    pixel = y * width + x;
    starts_path = !job.left_edges.contains(x - direction.dx, y - direction.dy);
    edge_flags = job.left_edges.clamped(x + direction.edge_dx, y + direction.edge_dy);
#pragma unroll
    for (int j = 0; j < Steps; ++j) {
      costs[j] = LaneCells<K, uint8_t>::load(job.cost.data + share.offset + offset_of(j, job.cost.stride));
    }
  }

  __device__ size_t offset_of(int j, uint32_t stride) const {
    return static_cast<size_t>(__shfl_sync(kAllLanes, static_cast<uint32_t>(pixel), j)) * stride;
  }
};

/// For each disparity of a pair, `relaxed` if its flags have the bit, and else `plain`.
__device__ PairPenalties by_right_edges(const uint8_t* flags, int bit, const PairPenalties& relaxed,
                                        const PairPenalties& plain) {
  const uint32_t at_edge =
      ((__ldg(flags) & bit) != 0 ? 0xFFFFU : 0) | ((__ldg(flags + 1) & bit) != 0 ? 0xFFFF0000U : 0);
  const auto pick = [&](uint32_t on, uint32_t off) { return (on & at_edge) | (off & ~at_edge); };
  return {pick(relaxed.from_lower, plain.from_lower), pick(relaxed.from_higher, plain.from_higher),
          pick(relaxed.jump, plain.jump)};
}

template <int K, class Cell, bool EdgesInBoth>
__global__ void __launch_bounds__(kLinesPerBlock* kWarpSize)
    walk_kernel(const __grid_constant__ PathJob job, const Planes<Cell> planes) {
  constexpr int kSteps = std::max(1, (EdgesInBoth ? 32 : 64) / K);

  // Horizontal lines are the longest, so they get the first blocks.
  int line = static_cast<int>(blockIdx.x * kLinesPerBlock + threadIdx.x / kWarpSize);
  int plane = planes.count - 1;
  for (; plane >= 0 && line >= line_count(job.directions[plane], planes); --plane) {
    line -= line_count(job.directions[plane], planes);
  }
  if (plane < 0) return;

  const Direction& direction = job.directions[plane];
  const int length = direction.dy == 0 ? planes.width : planes.height;
  const LaneShare<K> share(planes);
  Cell* const out = planes.plane(plane) + share.offset;
  WarpPath<K> path(share, planes.range.count);

  // Loading a whole stretch ahead hides the memory's latency behind the chain of steps.
  Stretch<K, kSteps> next(job, direction, share, line, 0, length);
  for (int first_step = 0; first_step < length; first_step += kSteps) {
    const Stretch<K, kSteps> stretch = next;
    next = Stretch<K, kSteps>(job, direction, share, line, first_step + kSteps, length);
    const int edges = (stretch.edge_flags & direction.edge_bit) != 0 ? 1 : 0;
    const auto lane_penalties = PairPenalties::of(direction.penalties[edges], stretch.starts_path);
    const auto lane_relaxed = PairPenalties::of(direction.penalties[edges + 1], stretch.starts_path);
    const int stored_steps = share.is_stored ? length - first_step : 0;
#pragma unroll
    for (int j = 0; j < kSteps; ++j) {
      const PairPenalties plain = lane_penalties.from_lane(j);
      if constexpr (EdgesInBoth) {
        const PairPenalties relaxed = lane_relaxed.from_lane(j);
        const uint8_t* flags =
            share.offset + job.right_edges_at(direction, __shfl_sync(kAllLanes, stretch.x, j),
                                              __shfl_sync(kAllLanes, stretch.y, j));
        path.step(stretch.costs[j],
                  [&](int i) { return by_right_edges(flags + 2 * i, direction.edge_bit, relaxed, plain); });
      } else {
        path.step(stretch.costs[j], [&](int) { return plain; });
      }
      Cell* const cells = out + stretch.offset_of(j, planes.stride);
      if (j < stored_steps) LaneCells<K, Cell>::store(path.pairs, cells);
    }
  }
}

}  // namespace

template <class Cell>
void walk_paths_on_gpu(const PathJob& job, const Planes<Cell>& planes) {
  int lines = 0;
  for (int i = 0; i < planes.count; ++i) lines += line_count(job.directions[i], planes);
  with_lane_share(planes.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    const auto kernel = job.right_edges.data != nullptr ? walk_kernel<kShare, Cell, sizeof(Cell) == 2>
                                                        : walk_kernel<kShare, Cell, false>;
    launch(kernel, divide_up(lines, kLinesPerBlock), kLinesPerBlock * kWarpSize, job, planes);
  });
}

template void walk_paths_on_gpu(const PathJob&, const Planes<uint8_t>&);
template void walk_paths_on_gpu(const PathJob&, const Planes<uint16_t>&);

}  // namespace vergence
