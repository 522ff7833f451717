// Raw colour sensors store one colour for each pixel, in a 2×2 pattern that a matcher would take for texture.
#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// Tells whether a grey view shows the pattern. Its green pixels can be told, but red and blue cannot.
bool is_bayer_mosaic(const HostPicture& view);

/// A named pattern gives colour, and Bayer::Auto gives grey. Throws Error if a pattern is named for a view
/// that is in colour already.
HostPicture demosaiced(const HostPicture& mosaic, Bayer pattern);

}  // namespace vergence
