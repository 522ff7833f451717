#include "gpu/refine/rays.h"
#include "gpu/refine/sorting_network.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// The lower median of what the rays found, or `otherwise` if they found nothing.
VERGENCE_HD float median_of_rays(float (&found)[kRays], float otherwise) {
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

struct FillMismatches {
  ImageView<const uint8_t> classes;
  ImageView<float> filled;

  __device__ float first_along(int x, int y, Ray ray) const {
    for (int step = 1; step <= kRayReach; ++step) {
      const int at_x = x + step * ray.dx / 2;
      const int at_y = y + step * ray.dy / 2;
      if (!classes.contains(at_x, at_y)) break;
      if (classes(at_x, at_y) != kMismatched) return filled(at_x, at_y);
    }
    return kInvalidDisparity;
  }

  __device__ void operator()(int x, int y) const {
    if (classes(x, y) != kMismatched) return;
    float found[kRays];
#pragma unroll
    for (int ray = 0; ray < kRays; ++ray) found[ray] = first_along(x, y, Ray::number(ray));
    filled(x, y) = median_of_rays(found, filled(x, y));
  }
};

}  // namespace

void fill_mismatches_on_gpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled) {
  for_each_on_gpu(device, classes.width, classes.height, FillMismatches{classes, filled});
}

}  // namespace vergence
