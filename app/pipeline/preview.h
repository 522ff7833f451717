#pragma once

#include "app/pipeline/pipeline.h"

namespace vergence {

/// Quick results from a shrunken pair, enlarged to the pair's size. It has a stage cache of its own.
class PreviewPipeline {
 public:
  explicit PreviewPipeline(Device& device) : pipeline_(device, SIZE_MAX) {}

  /// Chooses by what whole factor, at least 2, to shrink a pair whose full run takes this long.
  static int reduction_for(double full_ms);

  /// The only extras that a preview gives are the confidence and a stage's map. Throws Error or Cancelled.
  SharedResult match(const SharedPair& pair, const Parameters& parameters, const Extras& extras,
                     int reduction);

 private:
  Pipeline pipeline_;
  std::pair<uint64_t, int> shrunken_from_;
  SharedPair shrunken_;
};

}  // namespace vergence
