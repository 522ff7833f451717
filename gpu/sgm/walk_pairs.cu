// Walks opposite directions into one plane. Two warps start at the ends of a line, and each leaves a
// checkpoint before every stretch. Once they have met, each walks the other's stretches again from those, and
// adds its own path. Walking twice is cheaper than storing a path and loading it again.
#include "gpu/sgm/line_walker.cuh"

namespace vergence {
namespace {

#ifndef PAIR_CELLS
#define PAIR_CELLS 64
#endif
template <int K>
constexpr int kCheckpointSteps = std::max(1, PAIR_CELLS / K);

/// A checkpoint lies in the plane, at its stretch's first pixel, until the sum replaces it.
template <int K>
__device__ void walk_to_meeting(const PathJob& job, const Direction& direction, const LaneShare<K>& share,
                                int line, int meeting, WarpPath<K>& path, uint8_t* plane) {
  constexpr int kSteps = kCheckpointSteps<K>;
  for_stretches<kSteps>(job, direction, share, line, meeting, [&](const Stretch<K, kSteps>& stretch) {
    uint8_t* const checkpoint = plane + share.offset + stretch.offset_of(0, job.cost.stride);
    if (share.is_stored) path.save(checkpoint);
    const PairPenalties lane_penalties = stretch.arrival.penalties(direction);
#pragma unroll
    for (int j = 0; j < kSteps; ++j) {
      const PairPenalties penalties = lane_penalties.from_lane(j);
      path.step(stretch.costs[j], [&](int) { return penalties; });
    }
  });
}

/// A stretch that the other warp has walked from its far end.
template <int K>
struct MetStretch : Stretch<K, kCheckpointSteps<K>> {
  LaneCells<K, uint8_t> checkpoint;
  Arrival opposite_arrival;

  __device__ MetStretch(const PathJob& job, const Direction& direction, const Direction& opposite,
                        const LaneShare<K>& share, int line, int first_step, const uint8_t* plane)
      : Stretch<K, kCheckpointSteps<K>>(job, direction, share, line, first_step),
        checkpoint(LaneCells<K, uint8_t>::load(plane + share.offset +
                                               this->offset_of(kCheckpointSteps<K> - 1, job.cost.stride))),
        opposite_arrival(Arrival::at(job, opposite, this->x, this->y)) {}
};

template <int K>
__device__ void walk_and_add(const PathJob& job, const Direction& direction, const Direction& opposite,
                             const LaneShare<K>& share, int line, int first_step, WarpPath<K>& path,
                             uint8_t* plane, LaneCarries<K>* carries) {
  constexpr int kSteps = kCheckpointSteps<K>;
  const int length = line_length(direction, job.cost);
  WarpPath<K> opposite_path = path;
  MetStretch<K> next(job, direction, opposite, share, line, first_step, plane);
  for (; first_step < length; first_step += kSteps) {
    const MetStretch<K> stretch = next;
    if (first_step + kSteps < length)
      next = MetStretch<K>(job, direction, opposite, share, line, first_step + kSteps, plane);
    const PairPenalties lane_penalties = stretch.arrival.penalties(direction);
    const PairPenalties lane_opposite = stretch.opposite_arrival.penalties(opposite);
    opposite_path.resume(stretch.checkpoint);

    // The two paths take turns, so that each chain of steps hides the other's latency.
    uint32_t sums[kSteps][K / 2] = {};
    const auto step = [&](WarpPath<K>& walker, const PairPenalties& of_lane, int j, bool completes_sum) {
      const PairPenalties penalties = of_lane.from_lane(j);
      walker.step(stretch.costs[j], [&](int) { return penalties; });
#pragma unroll
      for (int i = 0; i < K / 2; ++i) sums[j][i] += walker.pairs[i];
      if (!completes_sum) return;
      const size_t pixel = stretch.offset_of(j, 1);
      const bool is_on_line = first_step + j < length;
      uint8_t* const cells = plane + share.offset + pixel * static_cast<uint32_t>(job.cost.stride);
      if (is_on_line && share.is_stored) LaneCells<K, uint8_t>::store(sums[j], cells);
      if (is_on_line) carries[pixel * kWarpSize + share.lane] = LaneCarries<K>::of(sums[j]);
    };
#pragma unroll
    for (int j = 0; j < kSteps; ++j) {
      step(path, lane_penalties, j, 2 * j >= kSteps);
      step(opposite_path, lane_opposite, kSteps - 1 - j, 2 * j + 1 >= kSteps);
    }
  }
}

template <int K>
__global__ void __launch_bounds__(2 * kWarpSize)
    walk_pairs_kernel(const __grid_constant__ PathJob job, const PairedPlanes planes) {
  const LaneShare<K> share(planes);
  const int warp = static_cast<int>(threadIdx.x) / kWarpSize;
  // The lone horizontal direction has the longest lines, so it gets the first blocks.
  const int block = static_cast<int>(blockIdx.x) - divide_up(planes.height, 2);
  if (block < 0) {
    const int lone = planes.count - 1;
    const int row = 2 * static_cast<int>(blockIdx.x) + warp;
    if (row < planes.height)
      walk_and_store<false>(job, job.directions[2 * lone], share, row, planes.plane(lone));
    return;
  }

  const int plane = block / planes.width;
  const int line = block % planes.width;
  const Direction& direction = job.directions[2 * plane + warp];
  const int meeting = (planes.height + warp) / 2;
  WarpPath<K> path(share, planes.range.count);
  walk_to_meeting(job, direction, share, line, meeting, path, planes.plane(plane));
  __syncthreads();
  if (meeting < planes.height)
    walk_and_add(job, direction, job.directions[2 * plane + 1 - warp], share, line, meeting, path,
                 planes.plane(plane), LaneCarries<K>::in(planes, plane));
}

}  // namespace

size_t carry_bytes_of_pair(const VolumeShape& shape) {
  size_t bytes = 0;
  with_lane_share(shape.stride, [&](auto share) { bytes = sizeof(LaneCarries<decltype(share)::value>); });
  return bytes * kWarpSize * shape.width * shape.height;
}

void walk_pairs_on_gpu(const PathJob& job, const PairedPlanes& planes) {
  with_lane_share(planes.stride, [&](auto share) {
    launch(walk_pairs_kernel<decltype(share)::value>,
           divide_up(planes.height, 2) + (planes.count - 1) * planes.width, 2 * kWarpSize, job, planes);
  });
}

}  // namespace vergence
