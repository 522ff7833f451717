// One SGM step in SIMD vectors of 16 or 32 bytes. Highway includes this once for each instruction set.
#if defined(VERGENCE_PATH_STEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_PATH_STEP_INL_H
#undef VERGENCE_PATH_STEP_INL_H
#else
#define VERGENCE_PATH_STEP_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include "gpu/runtime/cells-inl.h"
#include "gpu/sgm/sgm_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// The least lane, in every lane.
template <class D>
HWY_INLINE hn::Vec<D> spread_min(D d, hn::Vec<D> v) {
  if constexpr (HWY_MAX_BYTES > 16) v = hn::Min(v, hn::ConcatLowerUpper(d, v, v));
  v = hn::Min(v, hn::CombineShiftRightBytes<8>(d, v, v));
  v = hn::Min(v, hn::CombineShiftRightBytes<4>(d, v, v));
  v = hn::Min(v, hn::CombineShiftRightBytes<2>(d, v, v));
  if constexpr (sizeof(hn::TFromD<D>) == 1) v = hn::Min(v, hn::CombineShiftRightBytes<1>(d, v, v));
  return v;
}

/// Asks for the cells that a walk to the right (1) or left (-1) will soon need, since hardware prefetching
/// stops at each 4 KiB page. A request beyond the volume does no harm.
template <class Cell>
HWY_INLINE void prefetch_ahead(const Cell* cells, int count, int heading) {
  constexpr int kAhead = 2048 / sizeof(Cell);
  prefetch_cells(cells + heading * kAhead, count);
}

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

  /// Writes the path's costs at (x, y) to `out`, which may be `before`, and returns their minimum.
  HWY_INLINE Vector step(int x, int y, const Cell* before, Vector least_before, Cell* out) const {
    const Tag d;
    constexpr int kLanes = HWY_MAX_BYTES / sizeof(Cell);
    const int stride = job_.cost.stride;
    const uint8_t* cost = job_.cost.at(x, y);
    prefetch_ahead(cost, stride, direction_.dy == 0 ? direction_.dx : 1);
    const Cell* padding = padding_.get();
    const int edges = job_.has_left_edge(direction_, x, y) ? 1 : 0;
    const VectorPenalties plain = penalties_[edges];
    const uint8_t* right_edges = sizeof(Cell) > 1 && job_.right_edges.data != nullptr
                                     ? job_.right_edges_at(direction_, x, y)
                                     : nullptr;

    const Vector infinity = hn::Set(d, hwy::LimitsMax<Cell>());
    Vector least = infinity;
    Vector same = hn::Load(d, before);
    Vector below = blocks_between(infinity, same, infinity);
    for (int i = 0; i < stride; i += kLanes) {
      const Vector next = i + kLanes < stride ? hn::Load(d, before + i + kLanes) : infinity;
      const Vector above = blocks_between(same, next, next);
      const Vector lower = hn::CombineShiftRightBytes<16 - sizeof(Cell)>(d, same, below);
      const Vector higher = hn::CombineShiftRightBytes<sizeof(Cell)>(d, above, same);

      VectorPenalties penalties = plain;
      if (right_edges != nullptr) {
        const auto at_edge = hn::TestBit(load_cells(d, right_edges + i), hn::Set(d, direction_.edge_bit));
        const VectorPenalties& relaxed = penalties_[edges + 1];
        penalties = {hn::IfThenElse(at_edge, relaxed.from_lower, plain.from_lower),
                     hn::IfThenElse(at_edge, relaxed.from_higher, plain.from_higher),
                     hn::IfThenElse(at_edge, relaxed.jump, plain.jump)};
      }
      const Vector best = hn::Min(same, hn::Min(hn::SaturatedAdd(lower, penalties.from_lower),
                                                hn::SaturatedAdd(higher, penalties.from_higher)));
      const Vector own = hn::Or(load_cells(d, cost + i), hn::Load(d, padding + i));
      const Vector path = hn::SaturatedAdd(own, hn::Min(hn::Sub(best, least_before), penalties.jump));
      hn::Store(path, d, out + i);
      least = hn::Min(least, path);
      below = HWY_MAX_BYTES > 16 ? above : same;
      same = next;
    }
    return spread_min(d, least);
  }

 private:
  struct VectorPenalties {
    Vector from_lower;
    Vector from_higher;
    Vector jump;
  };

  /// Byte shifts work within blocks of 16, and take the incoming cell from the neighbouring block.
  /// With two blocks in a vector, the neighbours are the two in the middle of `first` and `second`.
  static HWY_INLINE Vector blocks_between(Vector first, Vector second, Vector single_block) {
    return HWY_MAX_BYTES > 16 ? hn::ConcatLowerUpper(Tag(), second, first) : single_block;
  }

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
  for (int x = 0, mirrored = shape.width - 1; mirrored >= 0; ++x, --mirrored) {
    Cell* const leftward_cells = leftward_row + shape.offset(mirrored, 0);
    Cell* const rightward_cells = rightward_row + shape.offset(x, 0);
    least_from_right = leftward.step(mirrored, y, from_right, least_from_right, leftward_cells);
    least_from_left = rightward.step(x, y, from_left, least_from_left, rightward_cells);
    from_right = leftward_cells;
    from_left = rightward_cells;
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
