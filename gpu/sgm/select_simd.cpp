#include <array>
#include <cstring>
#include <vector>

#include "gpu/runtime/branchless.h"
#include "gpu/sgm/half_paths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/sgm/select_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/sgm/path_step-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Adds up rows of several volumes, and picks both views' winners from the sum.
class RowSelector {
 public:
  RowSelector(const VolumeShape& shape, const WinnerViews& winners)
      : shape_(shape),
        winners_(winners),
        padding_(padding_cells<int16_t>(shape, kNoCost)),
        sums_(hwy::AllocateAligned<int16_t>(shape.stride + 2 * kMargin)),
        around_(shape.width),
        open_costs_(hwy::AllocateAligned<int16_t>(shape.stride)),
        open_indices_(hwy::AllocateAligned<int16_t>(shape.stride)),
        right_indices_(shape.width + shape.stride, -1) {
    std::fill_n(sums_.get(), shape.stride + 2 * kMargin, 0);
  }

  /// The first `Stored` rows come from memory, and the others are in the cache.
  template <int Stored, class Cell, size_t Count>
  HWY_NOINLINE void select(const std::array<const Cell*, Count> rows, int y) {
    const hn::ScalableTag<int16_t> d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const VolumeShape shape = shape_;
    const int16_t* padding = padding_.get();
    int16_t* sums = sums_.get() + kMargin;
    int16_t* const winners = winners_.left.row(y);
    Around* const around = around_.data();
    int16_t* const open_costs = open_costs_.get();
    int16_t* const open_indices = open_indices_.get();
    int16_t* const closed_indices = &right_indices_[shape.width + shape.stride - 2];
    const auto no_cost = hn::Set(d, kNoCost);
    std::fill_n(open_costs, shape.stride, kNoCost);
    std::fill_n(open_indices, shape.stride, -1);
    // With each step, every right pixel moves up by one disparity. Moving the values keeps all loads and
    // stores aligned.
    const auto moved_up = [d](auto& below, const int16_t* from) HWY_ATTR {
      const auto own = hn::Load(d, from);
      const auto moved = hn::CombineShiftRightBytes<14>(d, own, blocks_below(below, own));
      below = own;
      return moved;
    };

    for (int x = 0; x < shape.width; ++x) {
      auto costs_below = no_cost;
      auto indices_below = hn::Set(d, -1);
      const size_t offset = shape.offset(x, 0);
      auto index = hn::Iota(d, 0);
      auto least = no_cost;
      auto least_index = index;
      const auto take = [&](ptrdiff_t i) HWY_ATTR {
        auto sum = load_cells(d, rows[0] + offset + i);
        for (size_t row = 1; row < Count; ++row) sum = hn::Add(sum, load_cells(d, rows[row] + offset + i));
        sum = hn::Max(sum, hn::Load(d, padding + i));
        hn::Store(sum, d, sums + i);

        // Indices only grow, within a lane and for a right pixel, so a maximum keeps the latest improvement.
        least_index = hn::Max(least_index, hn::IfThenElseZero(hn::Lt(sum, least), index));
        least = hn::Min(least, sum);
        const auto right = moved_up(costs_below, open_costs + i);
        hn::Store(hn::IfThenElse(hn::Lt(sum, right), index, moved_up(indices_below, open_indices + i)), d,
                  open_indices + i);
        hn::Store(hn::Min(sum, right), d, open_costs + i);
        index = hn::Add(index, hn::Set(d, lanes));
      };
      for (ptrdiff_t i = 0; i < shape.stride; i += 2 * lanes) {
        for (int row = 0; row < Stored; ++row)
          hwy::Prefetch(rows[row] + offset + i + kPrefetchBytes / sizeof(Cell));
        take(i);
        take(i + lanes);
      }
      const auto is_least = hn::Eq(least, spread_min(d, least));
      const int best = hn::GetLane(spread_min(d, hn::IfThenElse(is_least, least_index, no_cost)));
      winners[x] = static_cast<int16_t>(best);
      std::memcpy(&around[x], sums + best - 1, sizeof(Around));
      closed_indices[-x] = open_indices[shape.stride - 1];
    }
    std::copy_n(open_indices, shape.stride, right_indices_.begin());

    // In a loop of their own, the divisions do not hold up the next pixel.
    float* const offsets = winners_.offset.row(y);
    VERGENCE_VECTORISE
    for (int x = 0; x < shape.width; ++x) {
      const float offset = parabola_offset(around[x].before, around[x].at, around[x].after);
      offsets[x] = either((winners[x] > 0) & (winners[x] < shape.range.count - 1), offset, 0.0F);
    }

    for (int x = 0; x < shape.width; ++x) {
      const auto mirrored = static_cast<size_t>(shape.width - 1 - shape.range.min - x);
      winners_.right(x, y) = mirrored < right_indices_.size() ? right_indices_[mirrored] : int16_t{-1};
    }
  }

 private:
  static constexpr int16_t kNoCost = INT16_MAX;
  static constexpr int kMargin = 32;  ///< The sums may be read a little beyond both ends.

  /// The sums around a winner.
  struct Around {
    int16_t before;
    int16_t at;
    int16_t after;
    int16_t unused;
  };

  VolumeShape shape_;
  WinnerViews winners_;
  hwy::AlignedFreeUniquePtr<int16_t[]> padding_;
  hwy::AlignedFreeUniquePtr<int16_t[]> sums_;
  std::vector<Around> around_;
  /// The best so far of the right pixels that the present left one can match, by disparity index.
  hwy::AlignedFreeUniquePtr<int16_t[]> open_costs_;
  hwy::AlignedFreeUniquePtr<int16_t[]> open_indices_;
  std::vector<int16_t>
      right_indices_;  ///< The right row is mirrored, so that growing disparities are growing addresses.
};

/// Finishes a band of the lower half from the top, or with `rising` 1, a band of the upper half from the
/// bottom.
template <int Paths, class Cell>
void finish_band(const Device& device, const PathJob& job, HalfPaths<Cell>& halves, int rising, int band,
                 const WinnerViews& winners) {
  constexpr int kPairs = Paths / 2 - 1;
  const VolumeShape& shape = job.cost;
  const PathStepper<Cell> leftward(job, job.directions[Paths - 2]);
  const PathStepper<Cell> rightward(job, job.directions[Paths - 1]);
  const size_t row_cells = shape.offset(0, 1);
  const auto walked = hwy::AllocateAligned<Cell>(2 * row_cells);
  RowSelector selector(shape, winners);
  for (int step = halves.first_step(rising, band); step < halves.first_step(rising, band + 1); ++step) {
    device.throw_if_cancelled();
    const int y = row_at_step(shape, job.directions[rising], step);
    std::array<const Cell*, Paths> rows;
    for (int pair = 0; pair < kPairs; ++pair) {
      const int direction = 2 * pair + rising;
      const PathFront<Cell> front = halves.front(direction, band);
      const int first = PathFront<Cell>::first_line(shape, job.directions[direction], step);
      PathStepper<Cell>(job, job.directions[direction]).advance(front, step, first, first + shape.width);
      rows[pair] = halves.plane(direction) + shape.offset(0, y);
      rows[kPairs + pair] = front.costs + shape.offset(first, 0);
    }
    walk_row(leftward, rightward, shape, y, walked.get(), walked.get() + row_cells);
    rows[Paths - 2] = walked.get();
    rows[Paths - 1] = walked.get() + row_cells;
    selector.select<kPairs>(rows, y);
  }
}

template <class Cell>
void finish_paths(Device& device, const PathJob& job, HalfPaths<Cell>& halves, const WinnerViews& winners) {
  const auto finish = job.paths == 4 ? finish_band<4, Cell> : finish_band<8, Cell>;
  device.parallel_for(2 * halves.bands(), [&](int begin, int end) {
    for (int task = begin; task < end; ++task) finish(device, job, halves, task % 2, task / 2, winners);
  });
}

void select_rows(const VolumeView<const uint16_t>& volume, const WinnerViews& winners, int begin, int end) {
  RowSelector selector(volume, winners);
  for (int y = begin; y < end; ++y) selector.select<1>(std::array{volume.at(0, y)}, y);
}

// Highway dispatches to plain names.
constexpr auto& finish_narrow_paths = finish_paths<uint8_t>;
constexpr auto& finish_wide_paths = finish_paths<uint16_t>;

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "gpu/runtime/cell_dispatch.h"

namespace vergence {

HWY_EXPORT(finish_narrow_paths);
HWY_EXPORT(finish_wide_paths);
HWY_EXPORT(select_rows);

void finish_paths_on_cpu(Device& device, const PathJob& job, HalfPaths<uint8_t>& halves,
                         const WinnerViews& winners) {
  VERGENCE_DISPATCH_CELLS(finish_narrow_paths, job.cost)(device, job, halves, winners);
}

void finish_paths_on_cpu(Device& device, const PathJob& job, HalfPaths<uint16_t>& halves,
                         const WinnerViews& winners) {
  VERGENCE_DISPATCH_CELLS(finish_wide_paths, job.cost)(device, job, halves, winners);
}

void select_on_cpu(Device& device, const VolumeView<const uint16_t>& sums, const WinnerViews& winners) {
  device.parallel_for(sums.height, [&](int begin, int end) {
    VERGENCE_DISPATCH_CELLS(select_rows, sums)(sums, winners, begin, end);
  });
}

}  // namespace vergence
#endif
