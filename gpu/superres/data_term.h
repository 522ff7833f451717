// The imaging model that both methods share: blur the sharp image, then sample it where each frame looked.
#pragma once

#include <cfloat>

#include "gpu/superres/samples.h"

namespace vergence {

enum class Loss {
  Squared,   ///< trust × residual²
  Absolute,  ///< trust^¼ × |residual|: this loss resists outliers by itself, so it can doubt less.
};

/// The sum of the loss over all samples, times scale² / frames, so that λ means the same for any of those.
struct DataTerm {
  Image<float> gradient;
  Buffer<int64_t> fixed_energy;
  double energy_unit = 0;

  /// Waits for the device.
  double energy() const { return energy_unit * static_cast<double>(fixed_energy.download().front()); }
};

/// `psf_sigma` is in pixels of a frame. The absolute loss pulls less on a residual below `softness`, in
/// proportion to it. Both devices give the same bits.
DataTerm evaluate_data_term(Device& device, const Samples& samples, const Image<float>& sharp,
                            float psf_sigma, Loss loss, float softness = FLT_MIN);

}  // namespace vergence
