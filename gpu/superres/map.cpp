#include "gpu/runtime/branchless.h"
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
  VERGENCE_HD RunSums<1> operator()(const Run& run) const {
    // All loads come before the first store, which a GPU could not move them past.
    float curvatures[Run::kLength];
    float energies[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) curvatures[i] = laplacian(run, sharp, i);
    VERGENCE_VECTORISE
    for (int i = 0; i < Run::kLength; ++i) {
      const float ratio = curvatures[i] * inverse_alpha;
      const float root = std::sqrt(1 + ratio * ratio);
      run(influence, i) = divide_ordinary(curvatures[i], root);
      energies[i] =
          divide_ordinary(curvatures[i] * curvatures[i], root + 1);  // The same, without cancellation.
    }
    return RunSums<1>{sum_of(energies)};
  }
};

struct AddPriorGradient {
  const float* influence;
  float* gradient;
  float lambda;

  template <class Run>
  VERGENCE_HD RunSums<0> operator()(const Run& run) const {
    float sums[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) sums[i] = run(gradient, i) + lambda * laplacian(run, influence, i);
    for (int i = 0; i < Run::kLength; ++i) run(gradient, i) = sums[i];
    return {};
  }
};

}  // namespace

Slope map_slope(Device& device, const Samples& samples, const Image<float>& sharp,
                const MapSettings& settings) {
  DataTerm data = evaluate_data_term(device, samples, sharp, settings.psf_sigma, Loss::Squared);
  Image<float> influence(device, sharp.width(), sharp.height(), sharp.channels());
  const StencilShape shape(sharp, 1, 1);
  const SumParts prior =
      for_each_run(device, shape, WeighCurvature{sharp.data(), influence.data(), 1 / settings.alpha});
  for_each_run(device, shape, AddPriorGradient{influence.data(), data.gradient.data(), settings.lambda});
  return {data.energy_with(prior, settings.lambda), std::move(data.gradient)};
}

Image<float> solve_map(Device& device, const Samples& samples, Image<float> start,
                       const MapSettings& settings, const EstimateObserver& observe) {
  const auto slope_at = [&](const Image<float>& sharp) {
    return map_slope(device, samples, sharp, settings);
  };
  return minimise_lbfgs(device, slope_at, std::move(start), settings.iterations, observe);
}

}  // namespace vergence
