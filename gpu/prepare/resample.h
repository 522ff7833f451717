#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

struct Position {
  float x;
  float y;
};

/// Bilinear sampling at 1/32 of a pixel, in integers, so that the host and a device agree in every bit.
struct Resample {
  ImageView<const uint16_t> picture;
  ImageView<const Position> positions;  ///< Where each new pixel lies in `picture`.
  ImageView<const uint8_t> valid;       ///< A pixel is black where this is 0. It may be null.
  ImageView<uint16_t> resampled;

  VERGENCE_HD void operator()(int x, int y) const {
    constexpr int kParts = 32;
    const auto in_parts = [](float place, int size) {
      // Written this way round, the comparisons also turn what is not a number into 0.
      const float inside = place > 0 ? std::min(place, static_cast<float>(size - 1)) : 0;
      return static_cast<int>(std::rint(inside * kParts));
    };
    const int across = in_parts(positions(x, y).x, picture.width);
    const int down = in_parts(positions(x, y).y, picture.height);
    const int left = across / kParts;
    const int top = down / kParts;
    const int right = std::min(left + 1, picture.width - 1);
    const int bottom = std::min(top + 1, picture.height - 1);
    const bool is_valid = valid.data == nullptr || valid(x, y) != 0;
    for (int channel = 0; channel < picture.channels; ++channel) {
      const auto along = [&](const uint16_t* row) {
        return row[left] * kParts + (row[right] - row[left]) * (across % kParts);
      };
      const int upper = along(picture.row(top, channel));
      const int sum = upper * kParts + (along(picture.row(bottom, channel)) - upper) * (down % kParts);
      resampled(x, y, channel) = is_valid ? (sum + kParts * kParts / 2) / (kParts * kParts) : 0;
    }
  }
};

/// `valid` may be empty. The result's memory is lent.
Picture resample(Device& device, const Picture& picture, const Image<Position>& positions,
                 const Image<uint8_t>& valid);

}  // namespace vergence
