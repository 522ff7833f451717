// The disparities that a scene needs.
#pragma once

#include "app/rig/correspondences.h"
#include "gpu/runtime/volume.h"

namespace vergence {

struct RangeEstimate {
  DisparityRange range;
  Findings notices{};  ///< They say so if the range is a guess, or not the expected one.
  bool is_measured = false;
};

/// The coarse matches, or else the features, which are slower but do not need the rows to line up.
Correspondences match_scene(const StereoPair& pair);

/// The range for a scene of this size with these matches, or a guess if there are none.
RangeEstimate range_around(const Correspondences& matches, cv::Size size);

/// A range that covers the scene, whatever a few stray matches say.
inline RangeEstimate estimate_range(const StereoPair& pair) {
  return range_around(match_scene(pair), pair.size());
}

/// Whether part of the scene seems to lie outside the range. It is far quicker than estimate_range.
bool seems_to_exceed(const StereoPair& pair, DisparityRange range);

std::optional<Finding> find_range_too_small(const Correspondences& scene, cv::Size size, DisparityRange used);

}  // namespace vergence
