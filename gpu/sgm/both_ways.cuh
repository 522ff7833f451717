// Adds up the two opposite paths along a row or a column, without storing either. The two warps of a block
// start at the line's ends, and leave a checkpoint before every stretch. Once they have met, each walks the
// other's stretches again from those, and then its own path. Walking twice costs less than the memory would.
#pragma once

#include "gpu/sgm/warp_path.cuh"

namespace vergence {

/// A row or a column, from the end at which a direction starts. Steps beyond its ends give those.
struct StraightLine {
  int length;
  int first_pixel;
  int pixel_step;

  __device__ StraightLine(const Direction& direction, const VolumeShape& shape, int index)
      : length(direction.dy == 0 ? shape.width : shape.height),
        first_pixel(direction.dy == 0 ? index * shape.width : index),
        pixel_step(direction.dy * shape.width + direction.dx) {
    if (pixel_step < 0) first_pixel -= (length - 1) * pixel_step;
  }

  __device__ uint32_t pixel_at(int step) const {
    return first_pixel + clamp_index(step, length) * pixel_step;
  }

  /// The step at which warp 0 or 1 meets the other.
  __device__ int meeting(int warp) const { return (length + warp) / 2; }
};

/// As a launch bound, this leaves a thread 128 registers. With more, too few lines run at once.
template <int K>
inline constexpr int kBlocksPerProcessor = K <= 8 ? 8 : 1;

template <int K, int Steps>
class BothWays {
 public:
  using Cells = LaneCells<K, uint8_t>;

  static size_t checkpoint_bytes(int lines, int length) {
    return sizeof(Cells) * kWarpSize * 2 * lines * stretches_of_half(length);
  }

  /// Walks as far as the meeting, on the block's line. `directions` are the two opposite ones.
  __device__ BothWays(const PathJob& job, const Direction* directions, const LaneShare<K>& share,
                      uint8_t* checkpoints)
      : job_(job),
        share_(share),
        own_(directions[warp_]),
        opposite_(directions[1 - warp_]),
        line_(own_, job.cost, static_cast<int>(blockIdx.x)),
        checkpoints_(reinterpret_cast<Cells*>(checkpoints) + share.lane),
        path_(share, job.cost.range.count) {
    int stretches = divide_up(meeting(), Steps);
    Stretch next = load(meeting() - stretches * Steps);
    while (stretches-- > 0) {
      const Stretch stretch = next;
      next = load(meeting() - stretches * Steps);
      checkpoint(warp_, stretches) = path_.saved();
      const PairPenalties of_lane = stretch.penalties(own_);
#pragma unroll
      for (int j = 0; j < Steps; ++j) path_.step(stretch.costs[j], of_lane.from_lane(j));
    }
    __syncthreads();
  }

  __device__ const StraightLine& line() const {
    return line_;
  }
  __device__ int meeting() const {
    return line_.meeting(warp_);
  }

  /// Calls `visit(first_step, walk)` for each stretch beyond the meeting. That calls `walk(take)` once, which
  /// calls `take(j, sums)` for each of the stretch's steps in turn.
  template <class Visit>
  __device__ void walk_on(const Visit& visit) {
    Stretch next = load(meeting());
    Cells next_checkpoint = checkpoint(1 - warp_, 0);
    for (int index = 1, first_step = meeting(); first_step < line_.length; ++index, first_step += Steps) {
      const Stretch stretch = next;
      WarpPath<K> opposite = path_;
      opposite.resume(next_checkpoint);
      if (first_step + Steps < line_.length) {
        next = load(first_step + Steps);
        next_checkpoint = checkpoint(1 - warp_, index);
      }
      visit(first_step, [&](const auto& take) {
        uint32_t sums[Steps][K / 2];
        const PairPenalties opposite_of_lane = stretch.penalties(opposite_);
#pragma unroll
        for (int j = Steps - 1; j >= 0; --j) {
          opposite.step(stretch.costs[j], opposite_of_lane.from_lane(j + 1));
#pragma unroll
          for (int i = 0; i < K / 2; ++i) sums[j][i] = opposite.pairs[i];
        }
        const PairPenalties of_lane = stretch.penalties(own_);
        for_steps<Steps>(line_.length - first_step, [&](int j) {
          path_.step(stretch.costs[j], of_lane.from_lane(j));
#pragma unroll
          for (int i = 0; i < K / 2; ++i) sums[j][i] += path_.pairs[i];
          take(j, sums[j]);
        });
      });
    }
  }

 private:
  /// Loading a whole stretch ahead hides the memory's latency.
  struct Stretch {
    Cells costs[Steps];
    uint32_t edge_flags;  ///< Lane j has those between steps j − 1 and j.

    __device__ PairPenalties penalties(const Direction& direction) const {
      return Arrival{false, edge_flags}.penalties(direction);
    }
  };

  VERGENCE_HD static int stretches_of_half(int length) {
    return divide_up(divide_up(length, 2), Steps);
  }

  /// Beyond the line's ends the costs are 0, which leaves a new path as it is.
  __device__ Stretch load(int first_step) const {
    Stretch stretch;
    const uint8_t* const costs = job_.cost.data + share_.offset;
    const int first = line_.first_pixel + first_step * line_.pixel_step;
    const auto costs_at = [&](int j) {
      return Cells::load(costs + int64_t{first + j * line_.pixel_step} * job_.cost.stride);
    };
    if (first_step >= 0 && first_step + Steps <= line_.length) {
#pragma unroll
      for (int j = 0; j < Steps; ++j) stretch.costs[j] = costs_at(j);
    } else {
#pragma unroll
      for (int j = 0; j < Steps; ++j)
        stretch.costs[j] = first_step + j >= 0 && first_step + j < line_.length ? costs_at(j) : Cells{};
    }
    const int flagged_step = first_step + std::min(share_.lane, int{Steps}) - (line_.pixel_step < 0 ? 1 : 0);
    stretch.edge_flags = job_.left_edges.data[line_.pixel_at(flagged_step)];
    // There are too few rows to keep the memory busy with loads alone.
    const uint32_t soon = line_.pixel_at(first_step + 2 * Steps + share_.lane % Steps);
    if (own_.dy == 0) prefetch(job_.cost.data + share_.template part_of<Steps>(soon));
    return stretch;
  }

  /// A warp's stretches are counted back from the meeting.
  __device__ Cells& checkpoint(int warp, int stretch) const {
    return checkpoints_[(size_t{2 * blockIdx.x + warp} * stretches_of_half(line_.length) + stretch) *
                        kWarpSize];
  }

  int warp_ = warp_index();
  const PathJob& job_;
  LaneShare<K> share_;
  const Direction& own_;
  const Direction& opposite_;
  StraightLine line_;
  Cells* checkpoints_;
  WarpPath<K> path_;
};

}  // namespace vergence
