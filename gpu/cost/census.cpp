#include "gpu/cost/census.h"

#include "gpu/cost/census_kernels.h"

namespace vergence {

Descriptors census_transform(Device& device, const Picture& grey, CensusWindow window) {
  Descriptors descriptors(device, grey.width(), grey.height(), window.words());
  if (!device.is_cuda()) {
    census_on_cpu(device, grey.view(), window, descriptors.writable());
  } else if constexpr (kBuiltWithCuda) {
    census_on_gpu(device, grey.view(), window, descriptors.writable());
  }
  return descriptors;
}

CostVolume census_cost(Device& device, const Picture& left_grey, const Picture& right_grey,
                       DisparityRange range, CensusWindow window, int cap) {
  CostVolume cost(device, {left_grey.width(), left_grey.height(), range});
  const Descriptors left = census_transform(device, left_grey, window);
  const Descriptors right = census_transform(device, right_grey, window);
  const HammingJob job{.left = left.view(),
                       .right = right.view(),
                       .cost = cost.writable(),
                       .bits = window.bits(),
                       .scale = (kMaxCost * 256 + window.bits() / 2) / window.bits(),
                       .cap = cap,
                       .outside_cost = std::min(cap, int{kOutsideCost})};
  if (!device.is_cuda()) {
    hamming_on_cpu(device, job);
  } else if constexpr (kBuiltWithCuda) {
    hamming_on_gpu(device, job);
  }
  return cost;
}

}  // namespace vergence
