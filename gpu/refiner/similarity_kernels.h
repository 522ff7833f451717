#pragma once

#include "gpu/refiner/similarity.h"

namespace vergence {

struct SimilarityWork {
  int channels;
  const std::byte* left;
  const std::byte* right;
  SimilarityView<int16_t> volume;
  ImageView<int16_t> best;  ///< It has the size of the views.
};

void similarity_on_cpu(Device& device, const SimilarityWork& work);
void similarity_on_gpu(Device& device, const SimilarityWork& work);

}  // namespace vergence
