// One SGM path on one warp. Each lane holds `K` neighbouring disparities, as pairs of 16 bits.
#pragma once

#include <type_traits>

#include "gpu/runtime/warp.cuh"
#include "gpu/sgm/sgm_kernels.h"

namespace vergence {

/// Calls `function` with the smallest K, as a compile-time constant, with which a warp covers the stride.
template <int K = 4, class Function>
void with_lane_share(int stride, const Function& function) {
  if constexpr (K < 64) {
    if (stride > K * kWarpSize) return with_lane_share<2 * K>(stride, function);
  }
  function(std::integral_constant<int, K>());
}

__device__ inline uint32_t both_halves(uint32_t value) {
  return value * 0x10001U;
}

/// A lane's cells of one pixel as they lie in memory, aligned for the widest loads.
template <int K, class Cell>
struct alignas(std::min<size_t>(16, K * sizeof(Cell))) LaneCells {
  uint32_t words[K * sizeof(Cell) / 4];

  __device__ static LaneCells load(const Cell* cells) { return *reinterpret_cast<const LaneCells*>(cells); }

  __device__ static LaneCells of(const uint32_t (&pairs)[K / 2]) {
    LaneCells packed;
#pragma unroll
    for (int i = 0; i < K * static_cast<int>(sizeof(Cell)) / 4; ++i) {
      if constexpr (sizeof(Cell) == 1) {
        packed.words[i] = __byte_perm(pairs[2 * i], pairs[2 * i + 1], 0x6420);
      } else {
        packed.words[i] = pairs[i];
      }
    }
    return packed;
  }

  __device__ static void store(const uint32_t (&pairs)[K / 2], Cell* cells) {
    *reinterpret_cast<LaneCells*>(cells) = of(pairs);
  }

  /// Narrow cells 2i and 2i + 1, with their upper bytes from `upper`.
  __device__ uint32_t pair(int i, uint32_t upper = 0) const {
    return __byte_perm(words[i / 2], upper, i % 2 == 0 ? 0x5140 : 0x7362);
  }
};

/// Where a lane's cells are within a pixel. Lanes beyond the stride read the first cells and write nothing.
template <int K>
struct LaneShare {
  int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  int first_index = lane * K;
  bool is_stored;
  int offset;
  uint32_t stride;

  __device__ explicit LaneShare(const VolumeShape& shape)
      : is_stored(first_index < shape.stride), offset(is_stored ? first_index : 0), stride(shape.stride) {}

  /// Where the lane's cells of a pixel lie in a volume.
  __device__ size_t cells_of(uint32_t pixel) const {
    return size_t{pixel} * stride + static_cast<uint32_t>(offset);
  }

  /// Where the lanes take turns at `Pixels` pixels, this spreads those of one pixel over its cells.
  template <int Pixels>
  __device__ size_t part_of(uint32_t pixel) const {
    return size_t{pixel} * stride + lane / Pixels * Pixels * stride / kWarpSize;
  }
};

/// Penalties with the same value, or one for each disparity of a pair, in both halves.
struct PairPenalties {
  uint32_t from_lower;
  uint32_t from_higher;
  uint32_t jump;

  /// With no penalty for a jump the past has no effect, which is how a path starts.
  __device__ static PairPenalties of(const Penalties& penalties, bool starts_path) {
    return {both_halves(penalties.from_lower), both_halves(penalties.from_higher),
            starts_path ? 0 : both_halves(penalties.jump)};
  }

  __device__ PairPenalties from_lane(int lane) const {
    return {__shfl_sync(kAllLanes, from_lower, lane), __shfl_sync(kAllLanes, from_higher, lane),
            __shfl_sync(kAllLanes, jump, lane)};
  }
};

/// What decides the penalties of the step into a pixel.
struct Arrival {
  bool starts_path;
  uint32_t edge_flags;

  __device__ static Arrival at(const PathJob& job, const Direction& direction, int x, int y) {
    return {!job.left_edges.contains(x - direction.dx, y - direction.dy),
            job.left_edges.clamped(x + direction.edge_dx, y + direction.edge_dy)};
  }

  /// `other_edges` is 1 for the disparities at which the right image has an edge.
  __device__ PairPenalties penalties(const Direction& direction, int other_edges = 0) const {
    const int edges = ((edge_flags & direction.edge_bit) != 0 ? 1 : 0) + other_edges;
    return PairPenalties::of(direction.penalties[edges], starts_path);
  }
};

/// Runs `step(j)` for the j of a stretch that are below `steps`. Whole stretches have no branches, so their
/// steps can overlap.
template <int Steps, class Step>
__device__ void for_steps(int steps, const Step& step) {
  if (steps >= Steps) {
#pragma unroll
    for (int j = 0; j < Steps; ++j) step(j);
  } else {
#pragma unroll
    for (int j = 0; j < Steps - 1; ++j) {
      if (j < steps) step(j);
    }
  }
}

template <int K>
class WarpPath {
 public:
  uint32_t pairs[K / 2] = {};

  WarpPath() = default;
  __device__ WarpPath(const LaneShare<K>& share, int count)
      // At the ends of the warp a cell stands in for its own missing neighbour, which never wins.
      : first_selector_(share.lane == 0 ? 0x5454 : 0x5432),
        last_selector_(share.lane == kWarpSize - 1 ? 0x3232 : 0x5432) {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      if (share.first_index + i >= count) padding_[i / 4] |= 0x40U << (i % 4 * 8);
    }
  }

  /// Gives all that the path remembers. Only differences matter, and those fit a byte.
  __device__ LaneCells<K, uint8_t> saved() const {
    uint32_t differences[K / 2];
#pragma unroll
    for (int i = 0; i < K / 2; ++i) differences[i] = pairs[i] - least_;
    return LaneCells<K, uint8_t>::of(differences);
  }

  __device__ void resume(const LaneCells<K, uint8_t>& saved) {
#pragma unroll
    for (int i = 0; i < K / 2; ++i) pairs[i] = saved.pair(i, padding_[i / 2]);
    least_ = 0;
  }

  /// Moves on by one pixel.
  __device__ void step(const LaneCells<K, uint8_t>& cost, const PairPenalties& penalties) {
    step_with(cost, [&](int) { return penalties; });
  }

  /// `penalties_of(i)` gives the PairPenalties of pair i.
  template <class PenaltiesOf>
  __device__ void step_with(const LaneCells<K, uint8_t>& cost, const PenaltiesOf& penalties_of) {
    const uint32_t below = __shfl_up_sync(kAllLanes, pairs[K / 2 - 1], 1);
    const uint32_t above = __shfl_down_sync(kAllLanes, pairs[0], 1);
    uint32_t lower = __byte_perm(below, pairs[0], first_selector_);
    uint32_t least = 0xFFFFFFFFU;
    // The halves wrap around by themselves, so adding this subtracts the minimum from each.
    const uint32_t less_least = __byte_perm(0U - least_, 0, 0x1010);
#pragma unroll
    for (int i = 0; i < K / 2; ++i) {
      const uint32_t higher = i + 1 < K / 2 ? __byte_perm(pairs[i], pairs[(i + 1) % (K / 2)], 0x5432)
                                            : __byte_perm(pairs[i], above, last_selector_);
      const PairPenalties penalties = penalties_of(i);
      uint32_t best = __viaddmin_u16x2(lower, penalties.from_lower, pairs[i]);
      best = __viaddmin_u16x2(higher, penalties.from_higher, best);
      pairs[i] = __viaddmin_u16x2(best, less_least, penalties.jump) + cost.pair(i, padding_[i / 2]);
      least = i == 0 ? pairs[i] : __vminu2(least, pairs[i]);
      lower = higher;
    }
    least_ = warp_min(__vminu2(least, __byte_perm(least, 0, 0x1032)));
  }

 private:
  uint32_t first_selector_ = 0;
  uint32_t last_selector_ = 0;
  uint32_t padding_[K / 4] = {};  ///< Adds 0x4000 to the costs beyond the range.
  uint32_t least_ = 0;            ///< The previous pixel's minimum, in both halves.
};

}  // namespace vergence
