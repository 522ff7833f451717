#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// The left view in red and the right in cyan. Both are made grey first, so that colour means a difference.
cv::Mat3b render_anaglyph(const StereoPair& pair);

}  // namespace vergence
