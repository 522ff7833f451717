// The disparities that a scene needs.
#pragma once

#include "app/rig/correspondences.h"
#include "gpu/runtime/volume.h"

namespace vergence {

struct RangeEstimate {
  DisparityRange range;
  Findings notices{};  ///< They say so if the range is a guess, or not the expected one.
  bool is_measured = false;
  std::vector<double> disparities{};     ///< An even sample of the matches that it was measured from.
  std::optional<double> small_object{};  ///< The disparity of one that lies in front of nearly all those.
};

/// The coarse matches, or else the features, which are slower but do not need the rows to line up.
Correspondences match_scene(const StereoPair& pair);

/// The range for a scene of this size with these matches, or a guess if there are none.
RangeEstimate range_around(const Correspondences& matches, cv::Size size);

/// The range around the pair's matches, and any small object in front of them.
RangeEstimate estimate_range(const StereoPair& pair, const Correspondences& scene);

/// A range that covers the scene, whatever a few stray matches say.
inline RangeEstimate estimate_range(const StereoPair& pair) {
  return estimate_range(pair, match_scene(pair));
}

/// Measures the range if part of the scene seems to lie outside `range`, which is quicker to tell.
std::optional<RangeEstimate> estimate_range_if_exceeded(const StereoPair& pair, DisparityRange range);

std::optional<Finding> find_range_too_small(const RangeEstimate& needed, cv::Size size, DisparityRange used);

}  // namespace vergence
