// Relaxed atomics for steps that run on either device.
#pragma once

#include <atomic>

#include "gpu/runtime/portable.h"

namespace vergence {

VERGENCE_HD inline int atomic_load(int& cell) {
#ifdef __CUDA_ARCH__
  return __ldcg(&cell);
#else
  return std::atomic_ref(cell).load(std::memory_order_relaxed);
#endif
}

VERGENCE_HD inline void atomic_store(int& cell, int value) {
#ifdef __CUDA_ARCH__
  __stcg(&cell, value);
#else
  std::atomic_ref(cell).store(value, std::memory_order_relaxed);
#endif
}

/// Returns what the cell held.
VERGENCE_HD inline int atomic_add(int& cell, int value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&cell, value);
#else
  return std::atomic_ref(cell).fetch_add(value, std::memory_order_relaxed);
#endif
}

VERGENCE_HD inline void atomic_add(int64_t& cell, int64_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&cell), value);
#else
  std::atomic_ref(cell).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Stores `value` if the cell holds less.
VERGENCE_HD inline void atomic_raise(int& cell, int value) {
  int held = atomic_load(cell);
#ifdef __CUDA_ARCH__
  if (held < value) atomicMax(&cell, value);
#else
  while (held < value && !std::atomic_ref(cell).compare_exchange_weak(held, value)) continue;
#endif
}

/// Stores `value` if the cell holds `expected`, and returns what it held.
VERGENCE_HD inline int atomic_replace(int& cell, int expected, int value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&cell, expected, value);
#else
  std::atomic_ref(cell).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

}  // namespace vergence
