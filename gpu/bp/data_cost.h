// BP's data cost, computed wherever it is needed and never stored for the whole range.
#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

// A metric gives the distance of two pixels by their number, in 1/kUnit of a grey level or of a bit.

struct GreyMetric {
  static constexpr int kUnit = kGreyLevel;
  const uint16_t* left;
  const uint16_t* right;

  VERGENCE_HD int operator()(int pixel, int match) const { return std::abs(left[pixel] - right[match]); }
};

/// The luma-weighted sum of the channels' differences.
struct ColourMetric {
  static constexpr int kUnit = kGreyLevel;
  const uint16_t* left;
  const uint16_t* right;
  int plane;

  VERGENCE_HD int operator()(int pixel, int match) const {
    const auto difference = [&](int channel) {
      return std::abs(left[channel * plane + pixel] - right[channel * plane + match]);
    };
    return (77 * difference(0) + 150 * difference(1) + 29 * difference(2)) >> 8;
  }
};

struct CensusMetric {
  static constexpr int kUnit = 1;
  const uint64_t* left;
  const uint64_t* right;
  int second_word;  ///< How far on it is; 0 if there is none.

  VERGENCE_HD int operator()(int pixel, int match) const {
    const int distance = count_bits(left[pixel] ^ right[match]);
    return second_word == 0 ? distance
                            : distance + count_bits(left[second_word + pixel] ^ right[second_word + match]);
  }
};

/// Sums are integers, so they are the same in any order.
template <class Metric>
struct DataCost {
  Metric metric;
  int width;
  int height;
  int min_disparity;
  int cap;      ///< In the metric's units.
  int outside;  ///< Where the match is not in the right image.
  float scale;  ///< From a sum to a cost.

  /// Over a square that is inside both images. With its side known, a row's loads are issued together.
  template <int Side>
  VERGENCE_HD int inner_sum(int first_pixel, int disparity) const {
    int total = 0;
    for (int row = first_pixel; row < first_pixel + Side * width; row += width) {
      VERGENCE_UNROLL
      for (int i = 0; i < Side; ++i) total += std::min(cap, metric(row + i, row + i - disparity));
    }
    return total;
  }

  /// Over the part of the square from (first_x, first_y) that is in the image.
  VERGENCE_HD int sum(int first_x, int first_y, int side, int index) const {
    const int disparity = min_disparity + index;
    const int left = std::max(0, first_x);
    const int right = std::min(width, first_x + side);
    const int top = std::max(0, first_y);
    const int bottom = std::min(height, first_y + side);
    const int seen_left = std::max(left, disparity);
    const int seen_right = std::max(seen_left, std::min(right, width + disparity));
    if (seen_right - seen_left == side && bottom - top == side) {
      const int first_pixel = top * width + left;
      if (side == 1) return std::min(cap, metric(first_pixel, first_pixel - disparity));
      if (side == 2) return inner_sum<2>(first_pixel, disparity);
      if (side == 4) return inner_sum<4>(first_pixel, disparity);
      if (side == 5) return inner_sum<5>(first_pixel, disparity);
      if (side == 8) return inner_sum<8>(first_pixel, disparity);
    }
    int total = (right - left - (seen_right - seen_left)) * (bottom - top) * outside;
    for (int y = top; y < bottom; ++y) {
      for (int pixel = y * width + seen_left; pixel < y * width + seen_right; ++pixel) {
        total += std::min(cap, metric(pixel, pixel - disparity));
      }
    }
    return total;
  }

  /// Over the block of pixels that a node of this level stands for.
  VERGENCE_HD int node_sum(int x, int y, int level, int index) const {
    return sum(x << level, y << level, 1 << level, index);
  }
  VERGENCE_HD float cost_of(int total) const { return static_cast<float>(total) * scale; }
};

}  // namespace vergence
