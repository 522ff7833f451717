// Moves cells between memory and wider SIMD lanes. Highway includes this once for each instruction set.
#if defined(VERGENCE_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_CELLS_INL_H
#undef VERGENCE_CELLS_INL_H
#else
#define VERGENCE_CELLS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Loads one vector's worth of cells, widening them if they are narrower than its lanes.
template <class D, class Cell>
HWY_INLINE hn::Vec<D> load_cells(D d, const Cell* cells) {
  const auto loaded = hn::LoadU(hn::Rebind<Cell, D>(), cells);
  if constexpr (sizeof(Cell) == sizeof(hn::TFromD<D>)) {
    return hn::BitCast(d, loaded);
  } else {
    return hn::PromoteTo(d, loaded);
  }
}

template <class D, class Cell>
HWY_INLINE void store_cells(hn::Vec<D> values, D /*d*/, Cell* cells) {
  const hn::Rebind<Cell, D> stored;
  if constexpr (sizeof(Cell) == sizeof(hn::TFromD<D>)) {
    hn::StoreU(hn::BitCast(stored, values), stored, cells);
  } else {
    hn::StoreU(hn::DemoteTo(stored, values), stored, cells);
  }
}

template <class Cell>
HWY_INLINE void prefetch_cells(const Cell* cells, int count) {
  constexpr int kCacheLine = 64 / sizeof(Cell);
  for (int i = 0; i < count; i += kCacheLine) hwy::Prefetch(cells + i);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
