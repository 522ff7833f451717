// Raw colour sensors store one colour for each pixel, in a 2×2 pattern that a matcher would take for texture.
#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// Tells whether a grey view shows the pattern. Its green pixels can be told, but red and blue cannot.
bool is_bayer_mosaic(const HostPicture& view);

/// Develops both views, or returns the same pair if there is nothing to do. A named pattern gives colour, and
/// Bayer::Auto gives grey. Throws Error if a pattern is named for views that are in colour already.
SharedPair demosaiced(const SharedPair& pair, Bayer pattern);

}  // namespace vergence
