// The dot products of two views' features. A warp takes one tile of pixels through many disparities, which
// is a slanted band of tiles of their partners in the other view.
#pragma once

#include "gpu/network/tensor_tile.cuh"

namespace vergence {

inline constexpr int kBandCells = 128;

/// Calls `visit(pixel, cell, product, is_inside)` on some lane for each of the tile's pixels, which start at
/// column `first`, and each cell, which has the disparity `lowest` + cell. The band's corners have cells up
/// to a tile below 0 and beyond kBandCells. `piece_of(view, slab, x)` loads features.
template <int Channels, class Load, class Visit>
__device__ void multiply_band(const std::byte* own_view, const std::byte* other_view, int width, int first,
                              int lowest, const Load& piece_of, const Visit& visit) {
  constexpr int kSlabs = Channels / kSlabChannels;
  const int row = threadIdx.x / kPiecesInSlab;
  const int column = 2 * (threadIdx.x % kPiecesInSlab);
  uint4 own[2 * kSlabs];
  VERGENCE_UNROLL
  for (int i = 0; i < 2 * kSlabs; ++i) own[i] = piece_of(own_view, i / 2, first + row + i % 2 * 8);

  const int first_partner = first - lowest - kBandCells;
  VERGENCE_UNROLL
  for (int offset = 0; offset < kBandCells + kTileRows; offset += kTileColumns) {
    TileSums sums{};
    VERGENCE_UNROLL
    for (int slab = 0; slab < kSlabs; ++slab)
      add_product(sums, own[2 * slab], own[2 * slab + 1],
                  piece_of(other_view, slab, first_partner + offset + row));
    VERGENCE_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int pixel = row + i / 2 * 8;
      const int partner = offset + column + i % 2;
      visit(pixel, kBandCells + pixel - partner, sums.values[i],
            static_cast<unsigned>(first_partner + partner) < static_cast<unsigned>(width));
    }
  }
}

}  // namespace vergence
