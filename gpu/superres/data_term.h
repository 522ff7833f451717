// The imaging model that both methods share: blur the sharp image, then sample it where each frame looked.
#pragma once

#include <cfloat>

#include "gpu/superres/samples.h"
#include "gpu/superres/sums.h"

namespace vergence {

enum class Loss {
  Squared,   ///< trust × residual²
  Absolute,  ///< trust^¼ × |residual|: this loss resists outliers by itself, so it can doubt less.
};

/// The sum of the loss over all samples, times scale² / frames, so that λ means the same for any of those.
struct DataTerm {
  Image<float> gradient;
  SumParts fixed_energies;  ///< Of the tiles.
  double energy_unit = 0;

  /// Waits for the device.
  double energy() const { return energy_unit * add_up(gradient.device(), {fixed_energies.view()}).front(); }

  /// The same, plus `weight` times a prior's sum.
  double energy_with(const SumParts& prior, double weight) const {
    const std::vector<double> sums = add_up(gradient.device(), {fixed_energies.view(), prior.view()});
    return energy_unit * sums[0] + weight * sums[1];
  }
};

/// `psf_sigma` is in pixels of a frame. The absolute loss pulls less on a residual below `softness`, in
/// proportion to it. Both devices give the same bits.
DataTerm evaluate_data_term(Device& device, const Samples& samples, const Image<float>& sharp,
                            float psf_sigma, Loss loss, float softness = FLT_MIN);

}  // namespace vergence
