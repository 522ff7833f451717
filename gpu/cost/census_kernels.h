// The two tuned bodies of each census step.
#pragma once

#include "gpu/cost/census.h"

namespace vergence {

struct HammingJob {
  ImageView<const uint64_t> left;
  ImageView<const uint64_t> right;
  VolumeView<uint8_t> cost;
  int bits;
  int scale;  ///< The cost is min(cap, (distance × scale + 128) / 256).
  int cap;
  int outside_cost;
};

void census_on_cpu(Device& device, ImageView<const uint16_t> grey, CensusWindow window,
                   ImageView<uint64_t> descriptors);
void census_on_gpu(Device& device, ImageView<const uint16_t> grey, CensusWindow window,
                   ImageView<uint64_t> descriptors);

void hamming_on_cpu(Device& device, const HammingJob& job);
void hamming_on_gpu(Device& device, const HammingJob& job);

}  // namespace vergence
