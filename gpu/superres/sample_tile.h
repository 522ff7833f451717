// One tile's share of the data term. Sums are in fixed point, so that their order does not matter.
#pragma once

#include "gpu/superres/data_term.h"
#include "gpu/superres/taps.h"

namespace vergence {

/// A tile with the pixels that its samples reach: one before it and two after.
inline constexpr int kPatchWidth = kSampleTileWidth + 3;
inline constexpr int kPatchHeight = kSampleTileHeight + 3;
inline constexpr int kPatchCells = kPatchWidth * kPatchHeight;

inline constexpr float kPullUnit = 1 << 22;
inline constexpr float kEnergyUnit = 1 << 30;

struct TileWork {
  ImageView<const float> blurred;
  ImageView<int> pull;  ///< The gradient with respect to `blurred`; it starts at 0.
  const int* tile_starts;
  const Sample* points;
  const float* values;
  size_t sample_count;
  Loss loss;
  float softness;
  double* energies;  ///< By the tile's number.
};

struct SampleTile {
  int left;  ///< Of its patch.
  int top;
  int channel;
  int number;  ///< Among the tiles of all channels.
  int first;   ///< Its samples.
  int end;

  VERGENCE_HD SampleTile(const TileWork& work, int column, int row, int plane)
      : left(column * kSampleTileWidth - 1), top(row * kSampleTileHeight - 1), channel(plane) {
    const int across = divide_up(work.blurred.width, kSampleTileWidth);
    const int place = row * across + column;
    number = plane * divide_up(work.blurred.height, kSampleTileHeight) * across + place;
    first = work.tile_starts[place];
    end = work.tile_starts[place + 1];
  }

  template <class T>
  VERGENCE_HD T& pixel(const ImageView<T>& image, int x, int y) const {
    return image(mirror_index(left + x, image.width), mirror_index(top + y, image.height), channel);
  }

  /// Predicts one sample from the patch, calls `deposit(cell, amount)` with its pull on each cell that it
  /// reads, and returns its loss. A pixel's cell is the sum of `Layout::column` and `Layout::row`.
  template <class Layout, class Deposit>
  VERGENCE_HD int64_t project(const TileWork& work, int index, const float* patch,
                              const Deposit& deposit) const {
    const Sample sample = work.points[index];
    const int x = static_cast<int>(sample.x);
    const int y = static_cast<int>(sample.y);
    const CatmullRom across(sample.x - static_cast<float>(x));
    const CatmullRom down(sample.y - static_cast<float>(y));
    const auto cell = [&](int i, int j) {
      return Layout::column(x - 1 - left + i) + Layout::row(y - 1 - top + j);
    };

    float columns[4];
    VERGENCE_VECTORISE
    for (int i = 0; i < 4; ++i) {
      columns[i] =
          across.weights[i] * (down.weights[0] * patch[cell(i, 0)] + down.weights[1] * patch[cell(i, 1)] +
                               down.weights[2] * patch[cell(i, 2)] + down.weights[3] * patch[cell(i, 3)]);
    }
    const float residual = (columns[0] + columns[2]) + (columns[1] + columns[3]) -
                           work.values[channel * work.sample_count + index];
    const bool is_squared = work.loss == Loss::Squared;
    const float weight = is_squared ? sample.trust : std::sqrt(std::sqrt(sample.trust));
    const float force =
        weight * (is_squared ? residual : residual / std::max(std::abs(residual), work.softness));
    VERGENCE_UNROLL
    for (int j = 0; j < 4; ++j) {
      const float share = force * kPullUnit * down.weights[j];
      VERGENCE_VECTORISE
      for (int i = 0; i < 4; ++i) deposit(cell(i, j), static_cast<int>(share * across.weights[i]));
    }
    return static_cast<int64_t>(weight * (is_squared ? residual * residual : std::abs(residual)) *
                                kEnergyUnit);
  }
};

void project_tiles_on_gpu(Device& device, const TileWork& work);

}  // namespace vergence
