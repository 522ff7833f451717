#pragma once

#include "app/pipeline/pipeline.h"

namespace vergence {

/// Quick results from a shrunken pair, enlarged to the pair's size. It has a stage cache of its own.
class PreviewPipeline {
 public:
  explicit PreviewPipeline(Device& device) : pipeline_(device, SIZE_MAX) {}

  /// The whole factor, at least 2, by which a run of this many milliseconds becomes a quick one.
  static int reduction_for(double full_ms);

  /// Of the extras it gives the confidence and the stage's map. Throws Error or Cancelled.
  SharedResult match(const SharedPair& pair, const Parameters& parameters, const Extras& extras,
                     int reduction);

 private:
  Pipeline pipeline_;
  std::pair<uint64_t, int> shrunken_from_;
  SharedPair shrunken_;
};

}  // namespace vergence
