#pragma once

#include "app/check/input_check.h"
#include "app/check/matches.h"

namespace vergence {

/// The range for a scene of this size with these matches, or a guess if there are none.
RangeEstimate range_around(const PointMatches& matches, cv::Size size);

}  // namespace vergence
