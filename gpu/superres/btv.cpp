#include "gpu/superres/data_term.h"
#include "gpu/superres/solver.h"
#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

constexpr double kLastStepShare = 1.0 / 15;

struct DescendBtv {
  const float* sharp;
  const float* data_gradient;
  float* moved;
  float step;
  int reach;
  float weights[kMaxBtvWindow];  ///< By |dx| + |dy|, with λ in them.

  template <class Run>
  VERGENCE_HD RunSums<1> operator()(const Run& run) const {
    float centres[Run::kLength];
    float signs[Run::kLength] = {};
    float variations[Run::kLength] = {};
    for (int i = 0; i < Run::kLength; ++i) centres[i] = run(sharp, i);
    for (int dy = 0; dy <= reach; ++dy) {
      for (int dx = dy == 0 ? 1 : -reach; dx <= reach; ++dx) {
        const float weight = weights[std::abs(dx) + dy];
        VERGENCE_VECTORISE
        for (int i = 0; i < Run::kLength; ++i) {
          const float ahead = centres[i] - run(sharp, i, dx, dy);
          const float behind = centres[i] - run(sharp, i, -dx, -dy);
          signs[i] += (ahead == 0 ? 0 : std::copysign(weight, ahead)) +
                      (behind == 0 ? 0 : std::copysign(weight, behind));
          variations[i] += weight * (std::abs(ahead) + std::abs(behind));
        }
      }
    }
    // Each pair of pixels is in the prior twice.
    for (int i = 0; i < Run::kLength; ++i) centres[i] -= step * (run(data_gradient, i) + 2 * signs[i]);
    for (int i = 0; i < Run::kLength; ++i) run(moved, i) = centres[i];
    return RunSums<1>{sum_of(variations)};
  }
};

}  // namespace

BtvStep take_btv_step(Device& device, const Samples& samples, const Image<float>& sharp,
                      const BtvSettings& settings, float step, float softness) {
  const DataTerm data =
      evaluate_data_term(device, samples, sharp, settings.psf_sigma, Loss::Absolute, softness);
  Image<float> moved(device, sharp.width(), sharp.height(), sharp.channels());
  DescendBtv descend{sharp.data(), data.gradient.data(), moved.data(), step, settings.window / 2, {}};
  double line = 1;
  for (int distance = 1; distance <= descend.reach; ++distance)
    line += 2 * std::pow(settings.alpha, distance);
  for (int distance = 1; distance < settings.window; ++distance)
    descend.weights[distance] =
        static_cast<float>(settings.lambda * std::pow(settings.alpha, distance) / (4 * (line * line - 1)));
  const SumParts prior = for_each_run(device, {sharp, descend.reach, descend.reach}, descend);
  return {data.energy_with(prior, 1), std::move(moved)};
}

Image<float> solve_btv(Device& device, const Samples& samples, Image<float> start,
                       const BtvSettings& settings, const EstimateObserver& observe) {
  Image<float> estimate = std::move(start);
  for (int iteration = 0;; ++iteration) {
    device.throw_if_cancelled();
    const double progress = iteration / std::max(1.0, settings.iterations - 1.0);
    const auto step = static_cast<float>(settings.first_step / 255 * std::pow(kLastStepShare, progress));
    // A full step on a small residual would overshoot, and the picture would flicker.
    BtvStep taken = take_btv_step(device, samples, estimate, settings, step, step / 2);
    observe(estimate, taken.energy);
    if (iteration == settings.iterations) return estimate;
    estimate = std::move(taken.moved);
  }
}

}  // namespace vergence
