#include "gpu/refiner/similarity_kernels.h"

namespace vergence {

Similarity compute_similarity(Device& device, const Features& left, const Features& right,
                              DisparityRange range) {
  const VolumeShape shape(round_up(left.width, kSimilarityTile), left.height, range);
  Similarity similarity{shape, {device, shape.cells()}, {device, left.width, left.height}};
  const SimilarityWork work{left.channels,
                            left.values.data(),
                            right.values.data(),
                            {shape, similarity.cells.data()},
                            similarity.best.writable()};
  if (!device.is_cuda()) {
    similarity_on_cpu(device, work);
  } else if constexpr (kBuiltWithCuda) {
    similarity_on_gpu(device, work);
  }
  return similarity;
}

}  // namespace vergence
