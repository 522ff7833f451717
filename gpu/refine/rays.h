// What the two bodies that fill mismatches share.
#pragma once

#include "gpu/refine/fill.h"

namespace vergence {

inline constexpr int kRays = 16;

/// In half pixels a step. The rays point at the rim of a 5×5 square, one side in each quarter turn.
struct Ray {
  int dx;
  int dy;

  VERGENCE_HD static constexpr Ray number(int ray) {
    const int along = ray % 4 - 2;
    return ray < 4 ? Ray{along, -2} : ray < 8 ? Ray{2, along} : ray < 12 ? Ray{-along, 2} : Ray{-2, -along};
  }
};

// Both work in place: they write only mismatched pixels, and read only the others.
void fill_mismatches_on_cpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled);
void fill_mismatches_on_gpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled);

}  // namespace vergence
