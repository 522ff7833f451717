// What the U-Net's kernels share: a warp sums one slab of outputs for a tile of 16 pixels.
#pragma once

#include "gpu/network/tensor_tile.cuh"
#include "gpu/refiner/unet_kernels.h"

namespace vergence {

inline constexpr int kTilesInSlab = kSlabChannels / kTileColumns;
/// The weights from one slab of inputs to one slab of outputs fill this many pieces.
inline constexpr int kWeightPieces = kTilesInSlab * kWarpSize;

/// This lane's pixel in each half of a tile, and its piece of that pixel.
__device__ inline int lane_pixel() {
  return threadIdx.x / kPiecesInSlab;
}
__device__ inline int lane_piece() {
  return threadIdx.x % kPiecesInSlab;
}

/// The first piece of a pixel's slab.
__device__ inline uint4* pieces_at(const FeatureView& view, int x, int y, int slab) {
  return reinterpret_cast<uint4*>(view.values) +
         static_cast<ptrdiff_t>((y * view.slabs() + slab) * view.width + x) * kPiecesInSlab;
}

/// `step` counts the slabs of inputs, through all taps.
__device__ inline const uint4* weights_at(const LayerView& layer, int step, int output_slab,
                                          int output_slabs) {
  return reinterpret_cast<const uint4*>(layer.weights) + (step * output_slabs + output_slab) * kWeightPieces;
}

/// A lane ends up with one piece, of eight neighbouring channels, for one pixel in each half of the tile.
struct SlabSums {
  TileSums tiles[kTilesInSlab];

  __device__ float& at(int half, int channel) { return tiles[channel / 2].values[2 * half + channel % 2]; }

  __device__ void start_with_biases(const LayerView& layer, int slab) {
    VERGENCE_UNROLL
    for (int i = 0; i < 8; ++i)
      at(0, i) = at(1, i) = __ldg(layer.biases + slab * kSlabChannels + lane_piece() * 8 + i);
  }

  /// Adds one slab of inputs, of which this lane has a piece for each half.
  __device__ void add_inputs(uint4 upper, uint4 lower, const uint4* weights) {
    VERGENCE_UNROLL
    for (int i = 0; i < kTilesInSlab; ++i)
      add_product(tiles[i], upper, lower, __ldg(weights + i * kWarpSize + threadIdx.x));
  }

  __device__ void add_piece(int half, uint4 piece) {
    const auto* values = reinterpret_cast<const __half*>(&piece);
    VERGENCE_UNROLL
    for (int i = 0; i < 8; ++i) at(half, i) += __half2float(values[i]);
  }

  __device__ uint4 piece(int half) {
    float values[8];
    VERGENCE_UNROLL
    for (int i = 0; i < 8; ++i) values[i] = at(half, i);
    return pack_halves(values);
  }
};

}  // namespace vergence
