// What a function needs in order to compile for both the host and the device.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define VERGENCE_HD __host__ __device__
#else
#define VERGENCE_HD
#endif

#ifdef __CUDA_ARCH__
#define VERGENCE_UNROLL _Pragma("unroll")
#define VERGENCE_UNROLL_BY_8 _Pragma("unroll 8")
#define VERGENCE_VECTORISE
#else
#define VERGENCE_UNROLL
#define VERGENCE_UNROLL_BY_8
#define VERGENCE_VECTORISE _Pragma("omp simd")
#endif

namespace vergence {

inline constexpr bool kBuiltWithCuda = VERGENCE_WITH_CUDA != 0;

VERGENCE_HD constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

VERGENCE_HD constexpr int round_up(int value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

VERGENCE_HD constexpr int clamp_index(int index, int size) {
  return std::max(0, std::min(index, size - 1));
}

/// For a value that the step never writes, so that a GPU may load it ahead of the step's stores.
template <class T>
VERGENCE_HD T read_only(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldg(address);
#else
  return *address;
#endif
}

/// The position of the lowest set bit; `bits` is not 0.
VERGENCE_HD inline int lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// The position of the highest set bit; `bits` is not 0.
VERGENCE_HD inline int highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

VERGENCE_HD inline int count_bits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

}  // namespace vergence
