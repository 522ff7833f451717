// Picks both views' winners with a warp for each row, walking the last path on the way if asked to.
#include "gpu/sgm/warp_path.cuh"

namespace vergence {
namespace {

/// Takes a row's summed costs from left to right. A *key* is cost << 16 | index, so that the least
/// key is the cheapest disparity, and the lowest on a tie.
template <int K, int Steps>
class RowSelector {
 public:
  struct Shared {
    alignas(16) uint16_t sums[Steps][K * kWarpSize];
    uint32_t left_keys[Steps];
    uint32_t right_keys[Steps];
  };

  __device__ RowSelector(Shared& shared, const VolumeShape& shape, const LaneShare<K>& share,
                         const WinnerViews& winners, int y)
      : shared_(shared), share_(share), range_(shape.range), winners_(winners), y_(y) {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      right_[i] = kNoKey;
      index_[i] = share.first_index + i < range_.count ? share.first_index + i : kNoKey;
    }
    for (int x = share.lane; x < shape.width; x += kWarpSize) {
      if (x + range_.min >= shape.width || x + range_.min + kLastSlot < 0) winners_.right(x, y) = -1;
    }
  }

  /// Takes step `j` of the current stretch.
  __device__ void take(int j, const uint32_t (&sums)[K / 2]) {
    LaneCells<K, uint16_t>::store(sums, &shared_.sums[j][share_.first_index]);
    // The right pixel that index i pointed at a step ago is now at i + 1, so its best key moves along.
    const uint32_t handed_up = __shfl_up_sync(kAllLanes, right_[K - 1], 1);
    uint32_t least = kNoKey;
#pragma unroll
    for (int i = K - 1; i >= 0; --i) {
      const uint32_t key = (i % 2 == 0 ? sums[i / 2] << 16 : sums[i / 2] & 0xFFFF0000U) | index_[i];
      least = std::min(least, key);
      right_[i] =
          std::min(key, i > 0 ? right_[(i + K - 1) % K] : handed_up | (share_.lane == 0 ? kNoKey : 0));
    }
    least = warp_min(least);
    if (share_.lane == kWarpSize - 1) {
      shared_.left_keys[j] = least;
      shared_.right_keys[j] = right_[K - 1];
    }
  }

  /// Writes out the stretch, a pixel on each lane.
  __device__ void finish_stretch(int first_x, int steps) {
    __syncwarp();
    if (share_.lane < steps) {
      const int x = first_x + share_.lane;
      const int index = static_cast<int>(shared_.left_keys[share_.lane] & 0xFFFF);
      const uint16_t* sum = &shared_.sums[share_.lane][index];
      const bool has_neighbours = index > 0 && index < range_.count - 1;
      winners_.left(x, y_) = static_cast<int16_t>(index);
      winners_.offset(x, y_) = has_neighbours ? parabola_offset(sum[-1], sum[0], sum[1]) : 0.0F;
      write_right(x - range_.min - kLastSlot, shared_.right_keys[share_.lane]);
    }
    __syncwarp();
  }

  __device__ void finish_row() {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      const int slot = share_.first_index + i;
      if (slot < kLastSlot) write_right(winners_.left.width - 1 - range_.min - slot, right_[i]);
    }
  }

 private:
  static constexpr uint32_t kNoKey = 0xFFFFFFFFU;
  static constexpr int kLastSlot = K * kWarpSize - 1;

  __device__ void write_right(int x, uint32_t key) {
    if (winners_.right.has_column(x)) winners_.right(x, y_) = static_cast<int16_t>(key);
  }

  Shared& shared_;
  LaneShare<K> share_;
  DisparityRange range_;
  WinnerViews winners_;
  int y_;
  uint32_t index_[K];  ///< kNoKey beyond the range.
  uint32_t right_[K];
};

/// The next `Steps` pixels of a row in several volumes.
template <int K, class Cell, int Steps, int Count>
struct RowStretch {
  LaneCells<K, Cell> cells[Count][Steps];

  __device__ RowStretch(const Cell* const (&rows)[Count], const VolumeShape& shape, int first_x) {
#pragma unroll
    for (int j = 0; j < Steps; ++j) {
      const uint32_t offset = std::min(first_x + j, shape.width - 1) * shape.stride;
#pragma unroll
      for (int i = 0; i < Count; ++i) cells[i][j] = LaneCells<K, Cell>::load(rows[i] + offset);
    }
  }
};

/// The same of the cost and the paired planes, with the latter's carries.
template <int K, int Steps, int Pairs>
struct PairedStretch : RowStretch<K, uint8_t, Steps, Pairs + 2> {
  LaneCarries<K> carries[Pairs][Steps];

  __device__ PairedStretch(const uint8_t* const (&rows)[Pairs + 2], const PairedPlanes& planes, int first_x,
                           int y)
      : RowStretch<K, uint8_t, Steps, Pairs + 2>(rows, planes, first_x) {
#pragma unroll
    for (int i = 0; i < Pairs; ++i) {
      const LaneCarries<K>* row =
          LaneCarries<K>::in(planes, i) + static_cast<size_t>(y * planes.width) * kWarpSize + threadIdx.x;
#pragma unroll
      for (int j = 0; j < Steps; ++j)
        carries[i][j] = row[static_cast<uint32_t>(std::min(first_x + j, planes.width - 1) * kWarpSize)];
    }
  }

  /// Of all the stored directions.
  __device__ uint32_t sum(int j, int pair) const {
    uint32_t upper = 0;
    uint32_t total = 0;
#pragma unroll
    for (int i = 0; i < Pairs; ++i) {
      upper += carries[i][j].upper_bytes(pair / 2);
      total += this->cells[1 + i][j].pair(pair);
    }
    return total + this->cells[1 + Pairs][j].pair(pair, upper);
  }
};

/// Brings up to 32 cache lines from `first` on into the L2 cache, as far as they lie before `end`.
__device__ void prefetch_lines([[maybe_unused]] const uint8_t* row, int first, int end) {
  constexpr int kLineBytes = 128;
  const int offset = first + static_cast<int>(threadIdx.x) * kLineBytes;
  if (offset >= end) return;
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(row + offset));
#endif
}

/// Runs `step(j)` for j below `steps`. Whole stretches have no branches, so their steps can overlap.
template <int Steps, class Step>
__device__ void for_steps(int steps, const Step& step) {
  if (steps == Steps) {
#pragma unroll
    for (int j = 0; j < Steps; ++j) step(j);
  } else {
#pragma unroll
    for (int j = 0; j < Steps - 1; ++j) {
      if (j < steps) step(j);
    }
  }
}

template <int K, int Paths>
__global__ void __launch_bounds__(kWarpSize)
    finish_kernel(const __grid_constant__ PathJob job, const PairedPlanes planes, const WinnerViews winners) {
  constexpr int kSteps = std::max(1, 256 / (K * Paths));
  constexpr int kPairs = Paths / 2 - 1;
  using Stretch = PairedStretch<K, kSteps, kPairs>;
  __shared__ typename RowSelector<K, kSteps>::Shared shared;

  const int y = blockIdx.x;
  const LaneShare<K> share(planes);
  const uint8_t* rows[kPairs + 2];
  rows[0] = job.cost.at(0, y) + share.offset;
#pragma unroll
  for (int i = 1; i < kPairs + 2; ++i) rows[i] = planes.plane(i - 1) + planes.offset(0, y) + share.offset;

  const Direction& direction = job.directions[Paths - 1];
  WarpPath<K> path(share, planes.range.count);
  RowSelector<K, kSteps> selector(shared, planes, share, winners, y);
  Stretch next(rows, planes, 0, y);
  uint8_t next_flags = job.left_edges.clamped(share.lane, y);
  for (int first_x = 0; first_x < planes.width; first_x += kSteps) {
    const Stretch stretch = next;
    const auto lane_penalties =
        PairPenalties::of(direction.penalties[(next_flags & direction.edge_bit) != 0], false);
    next = Stretch(rows, planes, first_x + kSteps, y);
    next_flags = job.left_edges.clamped(first_x + kSteps + share.lane, y);
    // There are too few rows, and registers, to keep the memory busy with loads alone.
    const int soon = first_x + 3 * kSteps;
    const int soon_end = std::min(soon + kSteps, planes.width);
#pragma unroll
    for (int i = 0; i < kPairs + 2; ++i)
      prefetch_lines(rows[i] - share.offset, soon * planes.stride, soon_end * planes.stride);
#pragma unroll
    for (int i = 0; i < kPairs; ++i) {
      constexpr int kPixelBytes = kWarpSize * sizeof(LaneCarries<K>);
      const auto* carries = reinterpret_cast<const uint8_t*>(LaneCarries<K>::in(planes, i));
      prefetch_lines(carries + static_cast<size_t>(y * planes.width) * kPixelBytes, soon * kPixelBytes,
                     soon_end * kPixelBytes);
    }

    const int steps = std::min(int{kSteps}, planes.width - first_x);
    for_steps<kSteps>(steps, [&](int j) {
      const PairPenalties penalties = lane_penalties.from_lane(j);
      path.step(stretch.cells[0][j], [&](int) { return penalties; });
      uint32_t sums[K / 2];
#pragma unroll
      for (int pair = 0; pair < K / 2; ++pair) sums[pair] = path.pairs[pair] + stretch.sum(j, pair);
      selector.take(j, sums);
    });
    selector.finish_stretch(first_x, steps);
  }
  selector.finish_row();
}

template <int K>
__global__ void __launch_bounds__(kWarpSize)
    select_kernel(const VolumeView<const uint16_t> volume, const WinnerViews winners) {
  constexpr int kSteps = std::max(1, 64 / K);
  using Stretch = RowStretch<K, uint16_t, kSteps, 1>;
  __shared__ typename RowSelector<K, kSteps>::Shared shared;

  const int y = blockIdx.x;
  const LaneShare<K> share(volume);
  const uint16_t* const rows[1] = {volume.at(0, y) + share.offset};
  RowSelector<K, kSteps> selector(shared, volume, share, winners, y);
  Stretch next(rows, volume, 0);
  for (int first_x = 0; first_x < volume.width; first_x += kSteps) {
    const Stretch stretch = next;
    next = Stretch(rows, volume, first_x + kSteps);
    const int steps = std::min(int{kSteps}, volume.width - first_x);
    for_steps<kSteps>(steps, [&](int j) { selector.take(j, stretch.cells[0][j].words); });
    selector.finish_stretch(first_x, steps);
  }
  selector.finish_row();
}

}  // namespace

void finish_paths_on_gpu(const PathJob& job, const PairedPlanes& planes, const WinnerViews& winners) {
  with_lane_share(planes.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    launch(job.paths == 4 ? finish_kernel<kShare, 4> : finish_kernel<kShare, 8>, planes.height, kWarpSize,
           job, planes, winners);
  });
}

void select_on_gpu(const VolumeView<const uint16_t>& sums, const WinnerViews& winners) {
  with_lane_share(sums.stride, [&](auto share) {
    launch(select_kernel<decltype(share)::value>, sums.height, kWarpSize, sums, winners);
  });
}

}  // namespace vergence
