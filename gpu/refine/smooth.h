#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

enum class Smoothing {
  Threshold,  ///< Leaves out neighbours whose disparity differs by more than `tolerance`.
  Bilateral,  ///< Weighs them by a Gaussian of the difference, with `tolerance` as its σ.
};

/// The mean of the valid pixels within ⌈3σ⌉, weighed by a Gaussian in space. Invalid pixels stay so.
DisparityMap smooth(Device& device, const DisparityMap& disparity, Smoothing form, float sigma,
                    float tolerance);

}  // namespace vergence
