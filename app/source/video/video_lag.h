// Two cameras that were started by hand both stamp their first frame 0, so only the pictures tell their
// timing.
#pragma once

#include <vector>

#include "app/source/video/video_reader.h"

namespace vergence {

/// Compares how much the two videos change from frame to frame, near their start. Returns the seconds to add
/// to the right video's times in `pairs`, which is 0 unless that makes them agree clearly better. Throws
/// Error if they clearly disagree and no single lag mends that.
long double lag_of_videos(VideoReader& left, VideoReader& right, const std::vector<IndexPair>& pairs);

}  // namespace vergence
