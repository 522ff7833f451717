// One SGM step in SIMD vectors of 16, 32 or 64 bytes. Highway includes this once for each instruction set.
#if defined(VERGENCE_PATH_STEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_PATH_STEP_INL_H
#undef VERGENCE_PATH_STEP_INL_H
#else
#define VERGENCE_PATH_STEP_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include "gpu/runtime/cells-inl.h"
#include "gpu/sgm/half_paths.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// The least lane, in every lane.
template <class D>
HWY_INLINE hn::Vec<D> spread_min(D d, hn::Vec<D> v) {
  if constexpr (HWY_MAX_BYTES > 16) v = hn::Min(v, hn::ConcatLowerUpper(d, v, v));
#if HWY_MAX_BYTES > 32
  v = hn::Min(v, hn::SwapAdjacentBlocks(v));
#endif
  v = hn::Min(v, hn::CombineShiftRightBytes<8>(d, v, v));
  v = hn::Min(v, hn::CombineShiftRightBytes<4>(d, v, v));
  v = hn::Min(v, hn::CombineShiftRightBytes<2>(d, v, v));
  if constexpr (sizeof(hn::TFromD<D>) == 1) v = hn::Min(v, hn::CombineShiftRightBytes<1>(d, v, v));
  return v;
}

/// One vector's worth of the 16-byte blocks of `first` and `second`, from number `Block` on.
template <int Block, class Vector>
HWY_INLINE Vector blocks_from(Vector first, Vector second) {
#if HWY_MAX_BYTES > 32
  return {_mm512_maskz_alignr_epi64(0xFF, second.raw, first.raw, 2 * Block)};
#elif HWY_MAX_BYTES > 16
  return hn::ConcatLowerUpper(hn::DFromV<Vector>(), second, first);
#else
  return Block == 0 ? first : second;
#endif
}

/// Byte shifts work within blocks of 16, and take the incoming cell from the neighbouring block. These give
/// the lower neighbours of the blocks in `second`, and the upper neighbours of those in `first`.
template <class Vector>
HWY_INLINE Vector blocks_below(Vector first, Vector second) {
  return blocks_from<HWY_MAX_BYTES / 16 - 1>(first, second);
}
template <class Vector>
HWY_INLINE Vector blocks_above(Vector first, Vector second) {
  return blocks_from<1>(first, second);
}

/// Hardware prefetching stops at each 4 KiB page, so a walk asks for the cells this far ahead. A request
/// beyond the volume does no harm.
inline constexpr int kPrefetchBytes = 2048;

/// `value` in the cells of a pixel that are beyond the range, and 0 in the others.
template <class T>
hwy::AlignedFreeUniquePtr<T[]> padding_cells(const VolumeShape& shape, T value) {
  auto cells = hwy::AllocateAligned<T>(shape.stride);
  for (int i = 0; i < shape.stride; ++i) cells[i] = i < shape.range.count ? 0 : value;
  return cells;
}

/// Takes steps in one direction. Sums saturate, so the largest value stands for infinity.
template <class Cell>
class PathStepper {
 public:
  using Tag = hn::ScalableTag<Cell>;
  using Vector = hn::Vec<Tag>;

  PathStepper(const PathJob& job, const Direction& direction)
      : job_(job),
        direction_(direction),
        padding_(padding_cells<Cell>(job.cost, hwy::LimitsMax<Cell>())),
        start_(padding_cells<Cell>(job.cost, 0)) {
    for (int edges = 0; edges < 3; ++edges) {
      const Penalties& penalties = direction.penalties[edges];
      penalties_[edges] = {hn::Set(Tag(), penalties.from_lower), hn::Set(Tag(), penalties.from_higher),
                           hn::Set(Tag(), penalties.jump)};
    }
  }

  /// What comes before a path's first pixel; its minimum is 0.
  const Cell* start() const { return start_.get(); }

  /// All that the steps into one row need. Bytes may alias anything, so only such a local copy stays in
  /// registers.
  struct Row {
    const PathStepper* stepper;
    int y;
    const uint8_t* costs;
    const uint8_t* edge_flags;
    const Cell* padding;
    ptrdiff_t stride;
    int edge_dx;
    int edge_bit;

    /// Writes the path's costs at x to `out`, which may be `before`, and returns their minimum. With
    /// `IsStreamed`, they also go to `plane`, past the cache.
    template <int Heading, bool IsStreamed = false>
    HWY_INLINE Vector step(int x, bool starts, const Cell* before, Vector least_before, Cell* out,
                           Cell* plane = nullptr) const {
      const Tag d;
      constexpr int kLanes = HWY_MAX_BYTES / sizeof(Cell);
      const uint8_t* const cost = costs + x * stride;
      const int edges = !starts && (edge_flags[x + edge_dx] & edge_bit) != 0 ? 1 : 0;
      const VectorPenalties plain = stepper->penalties_[edges];
      const uint8_t* const right_edges = sizeof(Cell) > 1 && stepper->job_.right_edges.data != nullptr
                                             ? stepper->job_.right_edges_at(stepper->direction_, x, y)
                                             : nullptr;

      const Vector infinity = hn::Set(d, hwy::LimitsMax<Cell>());
      Vector least = infinity;
      Vector same = hn::Load(d, before);
      Vector below = blocks_below(infinity, same);
      const auto take = [&](ptrdiff_t i, Vector next) HWY_ATTR {
        const Vector above = blocks_above(same, next);
        const Vector lower = hn::CombineShiftRightBytes<16 - sizeof(Cell)>(d, same, below);
        const Vector higher = hn::CombineShiftRightBytes<sizeof(Cell)>(d, above, same);
        VectorPenalties penalties = plain;
        if (right_edges != nullptr) {
          const auto at_edge = hn::TestBit(load_cells(d, right_edges + i), hn::Set(d, edge_bit));
          const VectorPenalties& relaxed = stepper->penalties_[edges + 1];
          penalties = {hn::IfThenElse(at_edge, relaxed.from_lower, plain.from_lower),
                       hn::IfThenElse(at_edge, relaxed.from_higher, plain.from_higher),
                       hn::IfThenElse(at_edge, relaxed.jump, plain.jump)};
        }
        const Vector best = hn::Min(same, hn::Min(hn::SaturatedAdd(lower, penalties.from_lower),
                                                  hn::SaturatedAdd(higher, penalties.from_higher)));
        const Vector own = hn::Or(load_cells(d, cost + i), hn::Load(d, padding + i));
        const Vector path = hn::SaturatedAdd(own, hn::Min(hn::Sub(best, least_before), penalties.jump));
        hwy::Prefetch(cost + i + Heading * kPrefetchBytes);
        hn::Store(path, d, out + i);
        if constexpr (IsStreamed) hn::Stream(path, d, plane + i);
        least = hn::Min(least, path);
        below = blocks_below(same, next);
        same = next;
      };
      const ptrdiff_t last = stride - kLanes;
      for (ptrdiff_t i = 0; i < last; i += kLanes) take(i, hn::Load(d, before + i + kLanes));
      take(last, infinity);
      return spread_min(d, least);
    }
  };

  Row row(int y) const {
    return {this,
            y,
            job_.cost.at(0, y),
            job_.left_edges.row(clamp_index(y + direction_.edge_dy, job_.cost.height)),
            padding_.get(),
            job_.cost.stride,
            direction_.edge_dx,
            direction_.edge_bit};
  }

  /// Takes `step` on those of the lines from `begin` to `end` that cross its row. With `IsStreamed`, their
  /// costs also go to `plane`.
  template <bool IsStreamed = false>
  HWY_NOINLINE void advance(const PathFront<Cell> front, int step, int begin, int end,
                            Cell* plane = nullptr) const {
    const VolumeShape shape = job_.cost;
    const int first = PathFront<Cell>::first_line(shape, direction_, step);
    const int entry = direction_.dx > 0 ? 0 : direction_.dx < 0 ? shape.width - 1 : -1;
    const Row steps = row(row_at_step(shape, direction_, step));
    for (int line = std::max(begin, first); line < std::min(end, first + shape.width); ++line) {
      const int x = line - first;
      const bool starts = step == 0 || x == entry;
      Cell* const costs = front.costs + line * steps.stride;
      Cell* const stored = IsStreamed ? plane + shape.offset(x, steps.y) : nullptr;
      const Vector least = hn::Set(Tag(), starts ? 0 : front.least[line]);
      front.least[line] = hn::GetLane(
          steps.template step<1, IsStreamed>(x, starts, starts ? start() : costs, least, costs, stored));
    }
  }

 private:
  struct VectorPenalties {
    Vector from_lower;
    Vector from_higher;
    Vector jump;
  };

  PathJob job_;
  Direction direction_;
  hwy::AlignedFreeUniquePtr<Cell[]> padding_;
  hwy::AlignedFreeUniquePtr<Cell[]> start_;
  VectorPenalties penalties_[3];
};

/// Walks a row in both directions at once, so that each chain of steps hides the other's latency.
template <class Cell>
HWY_NOINLINE void walk_row(const PathStepper<Cell>& leftward, const PathStepper<Cell>& rightward,
                           const VolumeShape& shape, int y, Cell* leftward_row, Cell* rightward_row) {
  const Cell* from_right = leftward.start();
  const Cell* from_left = rightward.start();
  auto least_from_right = hn::Zero(hn::ScalableTag<Cell>());
  auto least_from_left = least_from_right;
  const auto left_steps = leftward.row(y);
  const auto right_steps = rightward.row(y);
  const ptrdiff_t stride = shape.stride;
  for (int x = 0, mirrored = shape.width - 1; mirrored >= 0; ++x, --mirrored) {
    Cell* const leftward_cells = leftward_row + mirrored * stride;
    Cell* const rightward_cells = rightward_row + x * stride;
    least_from_right =
        left_steps.template step<-1>(mirrored, x == 0, from_right, least_from_right, leftward_cells);
    least_from_left = right_steps.template step<1>(x, x == 0, from_left, least_from_left, rightward_cells);
    from_right = leftward_cells;
    from_left = rightward_cells;
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
