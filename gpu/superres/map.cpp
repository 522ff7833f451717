#include "gpu/superres/data_term.h"
#include "gpu/superres/lbfgs.h"
#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

template <class Run>
VERGENCE_HD float laplacian(const Run& run, const float* image, int i) {
  return run(image, i) - 0.25F * ((run(image, i, -1, 0) + run(image, i, 1, 0)) +
                                  (run(image, i, 0, -1) + run(image, i, 0, 1)));
}

/// The prior α²(√(1 + l²/α²) − 1) of each Laplacian l, and its derivative.
struct WeighCurvature {
  const float* sharp;
  float* influence;
  float inverse_alpha;

  template <class Run>
  VERGENCE_HD float operator()(const Run& run) const {
    float energies[Run::kLength];
    VERGENCE_VECTORISE
    for (int i = 0; i < Run::kLength; ++i) {
      const float curvature = laplacian(run, sharp, i);
      const float ratio = curvature * inverse_alpha;
      const float root = std::sqrt(1 + ratio * ratio);
      run(influence, i) = curvature / root;
      energies[i] = curvature * curvature / (root + 1);  // The same, without cancellation.
    }
    return sum_of(energies);
  }
};

struct AddPriorGradient {
  const float* influence;
  float* gradient;
  float lambda;

  template <class Run>
  VERGENCE_HD float operator()(const Run& run) const {
    VERGENCE_VECTORISE
    for (int i = 0; i < Run::kLength; ++i) run(gradient, i) += lambda * laplacian(run, influence, i);
    return 0;
  }
};

}  // namespace

Slope map_slope(Device& device, const Samples& samples, const Image<float>& sharp,
                const MapSettings& settings) {
  DataTerm data = evaluate_data_term(device, samples, sharp, settings.psf_sigma, Loss::Squared);
  Image<float> influence(device, sharp.width(), sharp.height(), sharp.channels());
  const StencilShape shape(sharp, 1, 1);
  const double prior =
      sum_over_runs(device, shape, WeighCurvature{sharp.data(), influence.data(), 1 / settings.alpha});
  for_each_run(device, shape, AddPriorGradient{influence.data(), data.gradient.data(), settings.lambda});
  return {data.energy() + settings.lambda * prior, std::move(data.gradient)};
}

Image<float> solve_map(Device& device, const Samples& samples, Image<float> start,
                       const MapSettings& settings, const EstimateObserver& observe) {
  const auto slope_at = [&](const Image<float>& sharp) {
    return map_slope(device, samples, sharp, settings);
  };
  return minimise_lbfgs(device, slope_at, std::move(start), settings.iterations, observe);
}

}  // namespace vergence
