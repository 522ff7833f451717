#pragma once

#include "app/jobs/open.h"
#include "app/tune/tuner.h"

namespace vergence {

/// At most `most` indices, spread evenly over the input.
std::vector<size_t> spread_frames(const Input& input, size_t most);

/// Reads the scenes to tune on, each with the range that the settings give it. `say` hears each different
/// notice once, and of each frame that is left out. Throws Error if none can.
std::vector<TrialScene> read_trial_scenes(const SharedInput& input, const std::vector<size_t>& indices,
                                          const Settings& settings, const FindingListener& say);

}  // namespace vergence
