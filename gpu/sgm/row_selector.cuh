// Picks both views' winners from a row's summed costs. Two warps start in the middle of the row, and go
// outwards.
#pragma once

#include "gpu/sgm/warp_path.cuh"

namespace vergence {

/// A *key* is cost << 16 | index, so that the least key is the cheapest disparity, and the lowest on a tie.
inline constexpr uint32_t kNoKey = 0xFFFFFFFFU;

/// What a block keeps in shared memory for its row. A *match* is a right pixel's x plus the least disparity.
template <int K, int Steps>
struct RowMemory {
  static constexpr int kSlots = K * kWarpSize;

  struct Stretch {
    alignas(16) uint16_t sums[Steps][kSlots];
    uint32_t left_keys[Steps];
    uint32_t right_keys[Steps];
  };

  Stretch stretches[2];
  /// Both warps have a say in the matches just left of the middle. These are their keys, from there
  /// leftwards.
  uint32_t shared_keys[kSlots];

  /// The rightward warp starts here.
  __device__ static int middle(const VolumeShape& shape) { return divide_up(shape.width, 2); }

  /// The block must synchronise after this, and before finish.
  __device__ void begin(const VolumeShape& shape, const WinnerViews& winners) {
    for (int i = static_cast<int>(threadIdx.x); i < kSlots; i += 2 * kWarpSize) shared_keys[i] = kNoKey;
    for (int x = static_cast<int>(threadIdx.x); x < shape.width; x += 2 * kWarpSize) {
      const int match = x + shape.range.min;
      if (match >= shape.width || match <= -kSlots) write(winners, x, kNoKey);
    }
  }

  __device__ void take_match(const VolumeShape& shape, const WinnerViews& winners, int match, uint32_t key) {
    const int from_middle = middle(shape) - 1 - match;
    if (from_middle >= 0 && from_middle < kSlots) {
      atomicMin(&shared_keys[from_middle], key);
    } else {
      write(winners, match - shape.range.min, key);
    }
  }

  __device__ void finish(const VolumeShape& shape, const WinnerViews& winners) const {
    for (int i = static_cast<int>(threadIdx.x); i < kSlots; i += 2 * kWarpSize)
      write(winners, middle(shape) - 1 - i - shape.range.min, shared_keys[i]);
  }

 private:
  __device__ static void write(const WinnerViews& winners, int x, uint32_t key) {
    if (winners.right.has_column(x))
      winners.right(x, static_cast<int>(blockIdx.x)) = static_cast<int16_t>(key);
  }
};

/// One warp's half of the block's row. `Heading` is 1 to the right, and −1 to the left.
template <int K, int Steps, int Heading>
class RowSelector {
 public:
  __device__ RowSelector(RowMemory<K, Steps>& memory, const VolumeShape& shape, const LaneShare<K>& share,
                         const WinnerViews& winners)
      : memory_(memory),
        stretch_(memory.stretches[Heading > 0 ? 1 : 0]),
        shape_(shape),
        share_(share),
        winners_(winners) {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      right_[i] = kNoKey;
      index_[i] = share.first_index + i < shape.range.count ? share.first_index + i : kNoKey;
    }
  }

  /// Takes step `j` of the current stretch.
  __device__ void take(int j, const uint32_t (&sums)[K / 2]) {
    LaneCells<K, uint16_t>::store(sums, &stretch_.sums[j][share_.first_index]);
    // The match that index i pointed at a step ago is now at i + Heading, so its best key moves along.
    const uint32_t handed = Heading > 0 ? __shfl_up_sync(kAllLanes, right_[kExit], 1)
                                        : __shfl_down_sync(kAllLanes, right_[kExit], 1);
    const uint32_t entering = handed | (share_.lane == kWarpSize - 1 - kExitLane ? kNoKey : 0);
    uint32_t least = kNoKey;
#pragma unroll
    for (int done = 0; done < K; ++done) {
      const int i = kExit - Heading * done;
      const uint32_t key = (i % 2 == 0 ? sums[i / 2] << 16 : sums[i / 2] & 0xFFFF0000U) | index_[i];
      least = std::min(least, key);
      right_[i] = std::min(key, done < K - 1 ? right_[(i + K - Heading) % K] : entering);
    }
    least = warp_min(least);
    if (share_.lane == kExitLane) {
      stretch_.left_keys[j] = least;
      stretch_.right_keys[j] = right_[kExit];
    }
  }

  /// Writes out the stretch that began at `first_x`, a pixel on each lane.
  __device__ void finish_stretch(int first_x) {
    __syncwarp();
    if (const int x = first_x + Heading * share_.lane; share_.lane < Steps && winners_.left.has_column(x)) {
      const int y = static_cast<int>(blockIdx.x);
      const int index = static_cast<int>(stretch_.left_keys[share_.lane] & 0xFFFF);
      const uint16_t* sum = &stretch_.sums[share_.lane][index];
      const bool has_neighbours = index > 0 && index < shape_.range.count - 1;
      winners_.left(x, y) = static_cast<int16_t>(index);
      winners_.offset(x, y) = has_neighbours ? parabola_offset(sum[-1], sum[0], sum[1]) : 0.0F;
      memory_.take_match(shape_, winners_, x - kExitSlot, stretch_.right_keys[share_.lane]);
    }
    __syncwarp();
  }

  __device__ void finish_row() {
    const int last_x = Heading > 0 ? shape_.width - 1 : 0;
#pragma unroll
    for (int i = 0; i < K; ++i) {
      const int slot = share_.first_index + i;
      if (slot != kExitSlot) memory_.take_match(shape_, winners_, last_x - slot, right_[i]);
    }
  }

 private:
  /// A match has seen all its pixels when it reaches this cell of this lane.
  static constexpr int kExit = Heading > 0 ? K - 1 : 0;
  static constexpr int kExitLane = Heading > 0 ? kWarpSize - 1 : 0;
  static constexpr int kExitSlot = kExitLane * K + kExit;

  RowMemory<K, Steps>& memory_;
  typename RowMemory<K, Steps>::Stretch& stretch_;
  const VolumeShape& shape_;
  LaneShare<K> share_;
  const WinnerViews& winners_;
  uint32_t index_[K];  ///< kNoKey beyond the range.
  uint32_t right_[K];
};

/// Calls `walk(selector, heading)` with warp 0 going left and warp 1 going right, and finishes the row.
template <int K, int Steps, class Walk>
__device__ void select_outwards(RowMemory<K, Steps>& memory, const VolumeShape& shape,
                                const LaneShare<K>& share, const WinnerViews& winners, const Walk& walk) {
  const auto select = [&]<int Heading>(RowSelector<K, Steps, Heading> selector) {
    walk(selector, Heading);
    selector.finish_row();
  };
  if (warp_index() == 0) {
    select(RowSelector<K, Steps, -1>(memory, shape, share, winners));
  } else {
    select(RowSelector<K, Steps, 1>(memory, shape, share, winners));
  }
  __syncthreads();
  memory.finish(shape, winners);
}

}  // namespace vergence
