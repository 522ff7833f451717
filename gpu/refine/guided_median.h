#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

inline constexpr int kMaxGuidedWindow = 15;

/// The weighted median of the valid pixels in an odd window. Each weighs exp(−Δ/falloff), where Δ is its
/// mean absolute colour difference from the centre in `guide`, in 8-bit levels. Invalid pixels stay so.
DisparityMap guided_median(Device& device, const DisparityMap& disparity, const Picture& guide, int window,
                           float falloff);

}  // namespace vergence
