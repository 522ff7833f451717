// What the two bodies that fill mismatches share.
#pragma once

#include "gpu/refine/fill.h"
#include "gpu/refine/sorting_network.h"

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

/// The lower median of what the rays found, or `otherwise` if they found nothing.
VERGENCE_HD inline float median_of_rays(float (&found)[kRays], float otherwise) {
  int count = 0;
  VERGENCE_UNROLL
  for (const float value : found) count += value != kInvalidDisparity ? 1 : 0;
  if (count == 0) return otherwise;
  sort_values(found);
  float median = found[0];
  VERGENCE_UNROLL
  for (int i = 1; i < kRays / 2; ++i) median = i == (count - 1) / 2 ? found[i] : median;
  return median;
}

// Both work in place: they write only mismatched pixels, and read only the others.
void fill_mismatches_on_cpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled);
void fill_mismatches_on_gpu(ImageView<const uint8_t> classes, ImageView<float> filled);

}  // namespace vergence
