// For chains of dependent steps, where a branch costs a GPU more than the work that it would skip.
#pragma once

#include "gpu/runtime/portable.h"

namespace vergence {

/// As ?:, but with both values at hand already.
template <class T>
VERGENCE_HD T either(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

VERGENCE_HD inline float lesser(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return std::min(a, b);
#endif
}

/// The correctly rounded quotient, for numbers that are 0 or far from the limits of a float.
VERGENCE_HD inline float divide_ordinary(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
  float inverse = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(divisor));
  inverse = fmaf(inverse, fmaf(-divisor, inverse, 1), inverse);
  const float quotient = dividend * inverse;
  return fmaf(inverse, fmaf(-divisor, quotient, dividend), quotient);
#else
  return dividend / divisor;
#endif
}

}  // namespace vergence
