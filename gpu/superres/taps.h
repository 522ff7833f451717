// Which pixels a filter reads, and with what weights.
#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

/// Folds an index into 0…size − 1, as …cba|abc… does.
VERGENCE_HD inline int mirror_index(int index, int size) {
  while (static_cast<unsigned>(index) >= static_cast<unsigned>(size))
    index = index < 0 ? -1 - index : 2 * size - 1 - index;
  return index;
}

/// The weights of the pixels at −1, 0, 1 and 2, for a point `fraction` past pixel 0.
struct CatmullRom {
  float weights[4];

  VERGENCE_HD explicit CatmullRom(float fraction) {
    constexpr float kCubic[] = {-0.5F, 1.5F, -1.5F, 0.5F};
    constexpr float kSquare[] = {1, -2.5F, 2, -0.5F};
    constexpr float kLinear[] = {-0.5F, 0, 0.5F, 0};
    constexpr float kConstant[] = {0, 1, 0, 0};
    VERGENCE_VECTORISE
    for (int i = 0; i < 4; ++i)
      weights[i] = ((kCubic[i] * fraction + kSquare[i]) * fraction + kLinear[i]) * fraction + kConstant[i];
  }
};

VERGENCE_HD inline float bicubic_at(const ImageView<const float>& image, float x, float y, int channel) {
  const float left = std::floor(x);
  const float top = std::floor(y);
  const CatmullRom across(x - left);
  const CatmullRom down(y - top);
  float sum = 0;
  for (int j = 0; j < 4; ++j) {
    const float* row = image.row(mirror_index(static_cast<int>(top) + j - 1, image.height), channel);
    float row_sum = 0;
    for (int i = 0; i < 4; ++i)
      row_sum += across.weights[i] * row[mirror_index(static_cast<int>(left) + i - 1, image.width)];
    sum += down.weights[j] * row_sum;
  }
  return sum;
}

}  // namespace vergence
