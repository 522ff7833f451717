#pragma once

#include "gpu/sgm/sgm_kernels.h"

namespace vergence {

/// Turns settings into directions and penalties, and finds the image edges at which those relax.
class PathPlan {
 public:
  PathPlan(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
           const SgmSettings& settings);

  const PathJob& job() const { return job_; }

 private:
  Image<uint8_t> left_edges_;
  Image<uint8_t> right_edges_;
  PathJob job_{};
};

}  // namespace vergence
