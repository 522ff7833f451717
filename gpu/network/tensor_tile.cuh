// Products of 16 × 32 by 32 × 8 on tensor cores. Lane l has row or column l / 4, and of that the eight
// channels from 8 × (l % 4): the sum does not care about their order, so each operand is one plain load.
#pragma once

#include <cuda_fp16.h>

#include "gpu/network/network_kernels.h"
#include "gpu/runtime/launch.cuh"

namespace vergence {

inline constexpr int kTileRows = 16;
inline constexpr int kTileColumns = 8;
inline constexpr int kPiecesInSlab = 4;

/// Columns 2 × (l % 4) and the next, of row l / 4 and then of that + 8.
struct TileSums {
  float values[4];
};

__device__ inline void add_half_product([[maybe_unused]] TileSums& sums, [[maybe_unused]] uint2 upper,
                                        [[maybe_unused]] uint2 lower, [[maybe_unused]] uint2 column) {
#if __CUDA_ARCH__ >= 800
  float(&c)[4] = sums.values;
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(column.x), "r"(column.y));
#elif defined(__CUDA_ARCH__)
  float(&c)[4] = sums.values;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(column.x), "r"(column.y));
#endif
}

__device__ inline void add_product(TileSums& sums, uint4 upper, uint4 lower, uint4 column) {
  add_half_product(sums, {upper.x, upper.y}, {lower.x, lower.y}, {column.x, column.y});
  add_half_product(sums, {upper.z, upper.w}, {lower.z, lower.w}, {column.z, column.w});
}

__device__ inline uint4 pack_halves(const float (&values)[8]) {
  uint32_t pairs[4];
  VERGENCE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const __half2_raw pair = __floats2half2_rn(values[2 * i], values[2 * i + 1]);
    pairs[i] = pair.x | static_cast<uint32_t>(pair.y) << 16;
  }
  return {pairs[0], pairs[1], pairs[2], pairs[3]};
}

/// The first piece of a slab of one row of features.
template <int Channels>
__device__ size_t slab_start(int width, int y, int slab) {
  return static_cast<size_t>((y * (Channels / kSlabChannels) + slab) * width) * kPiecesInSlab;
}

/// This lane's channels of a pixel, or zeros beyond the row.
__device__ inline uint4 load_piece(const uint4* slab, int x, int width) {
  if (static_cast<unsigned>(x) >= static_cast<unsigned>(width)) return {};
  return __ldg(slab + x * kPiecesInSlab + threadIdx.x % kPiecesInSlab);
}

}  // namespace vergence
