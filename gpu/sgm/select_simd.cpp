#include <array>
#include <cstring>
#include <vector>

#include "gpu/runtime/branchless.h"
#include "gpu/sgm/sgm_kernels.h"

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
        right_costs_(shape.width + shape.stride),
        right_indices_(shape.width + shape.stride) {
    std::fill_n(sums_.get(), shape.stride + 2 * kMargin, 0);
  }

  template <class Cell, size_t Count>
  HWY_NOINLINE void select(const std::array<const Cell*, Count> rows, int y) {
    const hn::ScalableTag<int16_t> d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const VolumeShape shape = shape_;
    const int16_t* padding = padding_.get();
    int16_t* sums = sums_.get() + kMargin;
    int16_t* const winners = winners_.left.row(y);
    Around* const around = around_.data();
    int16_t* const right_costs = &right_costs_[shape.width - 1];
    int16_t* const right_indices = &right_indices_[shape.width - 1];
    const auto no_cost = hn::Set(d, kNoCost);
    std::ranges::fill(right_costs_, kNoCost);
    std::ranges::fill(right_indices_, -1);

    for (int x = 0; x < shape.width; ++x) {
      // The right row is mirrored, so that growing disparities are growing addresses.
      int16_t* right_cost = right_costs - x;
      int16_t* right_index = right_indices - x;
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
        const auto right = hn::LoadU(d, right_cost + i);
        hn::StoreU(hn::IfThenElse(hn::Lt(sum, right), index, hn::LoadU(d, right_index + i)), d,
                   right_index + i);
        hn::StoreU(hn::Min(sum, right), d, right_cost + i);
        index = hn::Add(index, hn::Set(d, lanes));
      };
      for (ptrdiff_t i = 0; i < shape.stride; i += 2 * lanes) {
        // The first two of several rows were walked just now, and are in the cache.
        for (size_t row = Count > 1 ? 2 : 0; row < Count; ++row)
          hwy::Prefetch(rows[row] + offset + i + kPrefetchBytes / sizeof(Cell));
        take(i);
        take(i + lanes);
      }
      const auto is_least = hn::Eq(least, spread_min(d, least));
      const int best = hn::GetLane(spread_min(d, hn::IfThenElse(is_least, least_index, no_cost)));
      winners[x] = static_cast<int16_t>(best);
      std::memcpy(&around[x], sums + best - 1, sizeof(Around));
    }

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
  static constexpr int kMargin = 16;  ///< The sums may be read a little beyond both ends.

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
  std::vector<int16_t> right_costs_;
  std::vector<int16_t> right_indices_;
};

template <int Paths, class Cell>
void finish_rows(const PathJob& job, const Planes<Cell>& planes, const WinnerViews& winners, int begin,
                 int end) {
  const PathStepper<Cell> leftward(job, job.directions[Paths - 2]);
  const PathStepper<Cell> rightward(job, job.directions[Paths - 1]);
  const size_t row_cells = planes.offset(0, 1);
  const auto walked = hwy::AllocateAligned<Cell>(2 * row_cells);
  RowSelector selector(planes, winners);
  for (int y = begin; y < end; ++y) {
    walk_row(leftward, rightward, planes, y, walked.get(), walked.get() + row_cells);
    std::array<const Cell*, Paths> rows{walked.get(), walked.get() + row_cells};
    for (int i = 2; i < Paths; ++i) rows[i] = planes.plane(i - 2) + planes.offset(0, y);
    selector.select(rows, y);
  }
}

void select_rows(const VolumeView<const uint16_t>& volume, const WinnerViews& winners, int begin, int end) {
  RowSelector selector(volume, winners);
  for (int y = begin; y < end; ++y) selector.select(std::array{volume.at(0, y)}, y);
}

void finish_narrow_rows(const PathJob& job, const Planes<uint8_t>& planes, const WinnerViews& winners,
                        int begin, int end) {
  (job.paths == 4 ? finish_rows<4, uint8_t> : finish_rows<8, uint8_t>)(job, planes, winners, begin, end);
}

void finish_wide_rows(const PathJob& job, const Planes<uint16_t>& planes, const WinnerViews& winners,
                      int begin, int end) {
  (job.paths == 4 ? finish_rows<4, uint16_t> : finish_rows<8, uint16_t>)(job, planes, winners, begin, end);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(finish_narrow_rows);
HWY_EXPORT(finish_wide_rows);
HWY_EXPORT(select_rows);

template <class Cell>
void finish_paths_on_cpu(Device& device, const PathJob& job, const Planes<Cell>& planes,
                         const WinnerViews& winners) {
  device.parallel_for(planes.height, [&](int begin, int end) {
    if constexpr (sizeof(Cell) == 1) {
      HWY_DYNAMIC_DISPATCH(finish_narrow_rows)(job, planes, winners, begin, end);
    } else {
      HWY_DYNAMIC_DISPATCH(finish_wide_rows)(job, planes, winners, begin, end);
    }
  });
}

void select_on_cpu(Device& device, const VolumeView<const uint16_t>& sums, const WinnerViews& winners) {
  device.parallel_for(sums.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(select_rows)(sums, winners, begin, end);
  });
}

template void finish_paths_on_cpu(Device&, const PathJob&, const Planes<uint8_t>&, const WinnerViews&);
template void finish_paths_on_cpu(Device&, const PathJob&, const Planes<uint16_t>&, const WinnerViews&);

}  // namespace vergence
#endif
