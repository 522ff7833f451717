#pragma once

#include "gpu/runtime/portable.h"

namespace vergence {

inline constexpr int kGroupCells = 8;

/// Neighbouring cells of a volume, aligned so that one instruction moves them.
template <class T>
struct alignas(kGroupCells * sizeof(T)) CellGroup {
  T cells[kGroupCells];

  VERGENCE_HD static CellGroup load(const T* first) { return *reinterpret_cast<const CellGroup*>(first); }
  VERGENCE_HD void store(T* first) const { *reinterpret_cast<CellGroup*>(first) = *this; }
};

}  // namespace vergence
