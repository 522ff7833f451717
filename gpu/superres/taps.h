// Which pixels a filter reads, and with what weights.
#pragma once

#include "gpu/runtime/portable.h"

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

}  // namespace vergence
