// Picks the SIMD body for a volume. A pixel's cells are a multiple of 32, so a volume in which they would end
// in the middle of an AVX-512 vector takes AVX2.
#pragma once

#include <hwy/highway.h>

#if HWY_TARGETS & HWY_AVX3
namespace vergence {

/// It is asked once, because a virtual machine is slow to answer.
inline bool has_avx512() {
  static const bool answer = (hwy::SupportedTargets() & HWY_AVX3) != 0;
  return answer;
}

}  // namespace vergence

#define VERGENCE_DISPATCH_CELLS(function, shape) \
  ((shape).stride % 64 != 0 && has_avx512() ? N_AVX2::function : HWY_DYNAMIC_DISPATCH(function))
#else
#define VERGENCE_DISPATCH_CELLS(function, shape) HWY_DYNAMIC_DISPATCH(function)
#endif
