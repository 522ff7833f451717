// Takes a warp along one line of pixels.
#pragma once

#include "gpu/sgm/warp_path.cuh"

namespace vergence {

/// Rows for a horizontal direction. Other lines run the image's height and wrap around its sides, where a new
/// path starts, so that all are equally long. Opposite directions have the same lines.
VERGENCE_HD inline int line_count(const Direction& direction, const VolumeShape& shape) {
  return direction.dy == 0 ? shape.height : shape.width;
}

VERGENCE_HD inline int line_length(const Direction& direction, const VolumeShape& shape) {
  return direction.dy == 0 ? shape.width : shape.height;
}

/// The next `Steps` pixels of a line. Lane j looks after step j's position and edge. Steps beyond the line's
/// ends repeat its first or last pixel.
template <int K, int Steps>
struct Stretch {
  LaneCells<K, uint8_t> costs[Steps];
  int x;
  int y;
  int pixel;
  Arrival arrival;

  __device__ Stretch(const PathJob& job, const Direction& direction, const LaneShare<K>& share, int line,
                     int first_step) {
    const int width = job.cost.width;
    const int length = line_length(direction, job.cost);
    const int step = clamp_index(first_step + share.lane % Steps, length);
    if (direction.dy == 0) {
      x = direction.dx > 0 ? step : width - 1 - step;
      y = line;
    } else {
      y = direction.dy > 0 ? step : length - 1 - step;
      x = direction.dx == 0 ? line : (line + y) % width;
      if (direction.dx == -direction.dy) x = width - 1 - x;
    }
    pixel = y * width + x;
    arrival = Arrival::at(job, direction, x, y);
#pragma unroll
    for (int j = 0; j < Steps; ++j)
      costs[j] = LaneCells<K, uint8_t>::load(job.cost.data + share.offset + offset_of(j, job.cost.stride));
  }

  __device__ size_t offset_of(int j, uint32_t stride) const {
    return static_cast<size_t>(__shfl_sync(kAllLanes, static_cast<uint32_t>(pixel), j)) * stride;
  }
};

/// For each disparity of a pair, `relaxed` if its flags have the bit, and else `plain`.
__device__ inline PairPenalties by_right_edges(const uint8_t* flags, int bit, const PairPenalties& relaxed,
                                               const PairPenalties& plain) {
  const uint32_t at_edge =
      ((__ldg(flags) & bit) != 0 ? 0xFFFFU : 0) | ((__ldg(flags + 1) & bit) != 0 ? 0xFFFF0000U : 0);
  const auto pick = [&](uint32_t on, uint32_t off) { return (on & at_edge) | (off & ~at_edge); };
  return {pick(relaxed.from_lower, plain.from_lower), pick(relaxed.from_higher, plain.from_higher),
          pick(relaxed.jump, plain.jump)};
}

/// Walks a whole line, and stores the path's costs in `plane`.
template <bool EdgesInBoth, int K, class Cell>
__device__ void walk_and_store(const PathJob& job, const Direction& direction, const LaneShare<K>& share,
                               int line, Cell* plane) {
  constexpr int kSteps = std::max(1, (EdgesInBoth ? 32 : 64) / K);
  WarpPath<K> path(share, job.cost.range.count);
  const int end = line_length(direction, job.cost);
  // Loading a whole stretch ahead hides the memory's latency behind the chain of steps. The first stretch is
  // the short one, since a path's first step can be repeated.
  int first_step = end - round_up(end, kSteps);
  Stretch<K, kSteps> next(job, direction, share, line, first_step);
  for (; first_step < end; first_step += kSteps) {
    const Stretch<K, kSteps> stretch = next;
    if (first_step + kSteps < end)
      next = Stretch<K, kSteps>(job, direction, share, line, first_step + kSteps);
    const PairPenalties lane_penalties = stretch.arrival.penalties(direction);
    const PairPenalties lane_relaxed = stretch.arrival.penalties(direction, 1);
#pragma unroll
    for (int j = 0; j < kSteps; ++j) {
      const PairPenalties plain = lane_penalties.from_lane(j);
      if constexpr (EdgesInBoth) {
        const PairPenalties relaxed = lane_relaxed.from_lane(j);
        const uint8_t* flags =
            share.offset + job.right_edges_at(direction, __shfl_sync(kAllLanes, stretch.x, j),
                                              __shfl_sync(kAllLanes, stretch.y, j));
        path.step_with(stretch.costs[j], [&](int i) {
          return by_right_edges(flags + 2 * i, direction.edge_bit, relaxed, plain);
        });
      } else {
        path.step(stretch.costs[j], plain);
      }
      Cell* const cells = plane + share.offset + stretch.offset_of(j, job.cost.stride);
      if (share.is_stored) LaneCells<K, Cell>::store(path.pairs, cells);
    }
  }
}

}  // namespace vergence
