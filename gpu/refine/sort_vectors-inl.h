// Sorts several vectors lane by lane. Highway includes this once for each instruction set.
#if defined(VERGENCE_SORT_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_SORT_VECTORS_INL_H
#undef VERGENCE_SORT_VECTORS_INL_H
#else
#define VERGENCE_SORT_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "gpu/refine/sorting_network.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Vector>
HWY_INLINE void order_vectors(Vector& low, Vector& high) {
  const Vector least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

template <int Size, class Vector, size_t... Step>
HWY_INLINE void apply_unrolled(Vector (&values)[Size], std::index_sequence<Step...> /*steps*/) {
  (order_vectors(values[kLowWire<Size, Step>], values[kHighWire<Size, Step>]), ...);
}

template <int Size, class Vector>
HWY_INLINE void sort_vectors(Vector (&values)[Size]) {
  // Larger windows do not fit the registers, so unrolling gains them little.
  if constexpr (Size <= 25) {
    apply_unrolled(values, NetworkSteps<Size>());
  } else {
    for (const Comparison step : kSortingNetwork<Size>) order_vectors(values[step.low], values[step.high]);
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
