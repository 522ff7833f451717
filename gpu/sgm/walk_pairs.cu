// Walks opposite directions into one plane. Two warps start at the ends of a line and store their costs;
// once they have met, each adds its own to the other's.
#include "gpu/sgm/line_walker.cuh"

namespace vergence {
namespace {

template <int K, int Steps>
struct StretchWithOpposite : Stretch<K, Steps> {
  LaneCells<K, uint8_t> opposite[Steps];

  __device__ StretchWithOpposite(const PathJob& job, const Direction& direction, const LaneShare<K>& share,
                                 int line, int first_step, const uint8_t* plane)
      : Stretch<K, Steps>(job, direction, share, line, first_step) {
#pragma unroll
    for (int j = 0; j < Steps; ++j)
      opposite[j] = LaneCells<K, uint8_t>::load(plane + share.offset + this->offset_of(j, job.cost.stride));
  }
};

template <int K>
__device__ void walk_and_add(const PathJob& job, const Direction& direction, const LaneShare<K>& share,
                             int line, int first_step, WarpPath<K>& path, uint8_t* plane,
                             LaneCarries<K>* carries) {
  constexpr int kSteps = std::max(1, 32 / K);
  const int length = line_length(direction, job.cost);
  StretchWithOpposite<K, kSteps> next(job, direction, share, line, first_step, plane);
  for (; first_step < length; first_step += kSteps) {
    const StretchWithOpposite<K, kSteps> stretch = next;
    next = StretchWithOpposite<K, kSteps>(job, direction, share, line, first_step + kSteps, plane);
    const auto lane_penalties = PairPenalties::of(
        direction.penalties[(stretch.edge_flags & direction.edge_bit) != 0 ? 1 : 0], stretch.starts_path);
#pragma unroll
    for (int j = 0; j < kSteps; ++j) {
      const PairPenalties penalties = lane_penalties.from_lane(j);
      path.step(stretch.costs[j], [&](int) { return penalties; });
      uint32_t sums[K / 2];
#pragma unroll
      for (int i = 0; i < K / 2; ++i) sums[i] = path.pairs[i] + stretch.opposite[j].pair(i);
      const size_t pixel = stretch.offset_of(j, 1);
      if (first_step + j >= length) continue;
      if (share.is_stored)
        LaneCells<K, uint8_t>::store(sums,
                                     plane + share.offset + pixel * static_cast<uint32_t>(job.cost.stride));
      carries[pixel * kWarpSize + share.lane] = LaneCarries<K>::of(sums);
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
  const bool is_lone = block < 0;
  const int plane = is_lone ? planes.count - 1 : block / planes.width;
  const int line = is_lone ? 2 * static_cast<int>(blockIdx.x) + warp : block % planes.width;
  if (is_lone && line >= planes.height) return;

  const Direction& direction = job.directions[2 * plane + (is_lone ? 0 : warp)];
  const int meeting = is_lone ? planes.width : (planes.height + warp) / 2;
  WarpPath<K> path(share, planes.range.count);
  walk_and_store<false>(job, direction, share, line, meeting, path, planes.plane(plane));
  if (is_lone) return;
  __syncthreads();
  if (meeting < planes.height)
    walk_and_add(job, direction, share, line, meeting, path, planes.plane(plane),
                 LaneCarries<K>::in(planes, plane));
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
