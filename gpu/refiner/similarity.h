#pragma once

#include "gpu/network/network.h"

namespace vergence {

/// A similarity of 1 is stored as this.
inline constexpr float kSimilarityScale = 32000;
inline constexpr int kSimilarityTile = 16;

/// Unlike a Volume, this is laid out as [y][tile of x][disparity index][x in the tile]. Each pixel reads a
/// few scattered cells, but its neighbours read much the same ones, which then share cache lines.
template <class T>
struct SimilarityView : VolumeShape {
  T* data = nullptr;

  /// The pixel's first cell. Its others follow kSimilarityTile apart.
  VERGENCE_HD T* at(int x, int y) const {
    return data + offset(x & -kSimilarityTile, y) + (x & (kSimilarityTile - 1));
  }
};

/// The dot product of the two views' features at each disparity, and 0 where the match is outside the right
/// view. It is finer than a cost, and has no cap.
struct Similarity {
  VolumeShape shape;  ///< Its width is padded to whole tiles.
  Buffer<int16_t> cells;
  Image<int16_t> best;  ///< The index of each pixel's greatest similarity, the lowest on a tie.

  SimilarityView<const int16_t> view() const { return {shape, cells.data()}; }
  size_t bytes() const { return cells.bytes() + best.bytes(); }
};

Similarity compute_similarity(Device& device, const Features& left, const Features& right,
                              DisparityRange range);

}  // namespace vergence
