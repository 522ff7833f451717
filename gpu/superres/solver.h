// The two ways from samples to a sharp image.
#pragma once

#include <functional>

#include "gpu/superres/samples.h"

namespace vergence {

/// Gets the start and the estimate after each iteration, with its energy.
using EstimateObserver = std::function<void(const Image<float>& estimate, double energy)>;

/// An energy and its gradient at one point.
struct Slope {
  double energy;
  Image<float> gradient;
};

/// Squared residuals and a Huber prior on the Laplacian (Wetzl, Taubmann and others 2013).
struct MapSettings {
  float psf_sigma = 0.38F;
  float lambda = 0.1F;
  float alpha = 0.1F;
  int iterations = 20;
};

/// Absolute residuals and bilateral total variation (Farsiu, Robinson, Elad and Milanfar 2004). The
/// prior's weights α^(|dx| + |dy|) are scaled to a sum of ¼, so that one λ suits any window, and MAP too.
struct BtvSettings {
  float psf_sigma = 0.38F;
  float lambda = 0.1F;
  float alpha = 0.7F;
  int window = 5;
  float first_step = 30;  ///< In 8-bit levels.
  int iterations = 20;
};

inline constexpr int kMaxBtvWindow = 9;

/// How many images of the result's size each method holds at once.
inline constexpr int kMapImages = 19;
inline constexpr int kBtvImages = 5;

Slope map_slope(Device& device, const Samples& samples, const Image<float>& sharp,
                const MapSettings& settings);

/// Stops early if no step lowers the energy.
Image<float> solve_map(Device& device, const Samples& samples, Image<float> start,
                       const MapSettings& settings, const EstimateObserver& observe);

struct BtvStep {
  double energy;       ///< Before the step.
  Image<float> moved;  ///< The estimate, less `step` times the gradient.
};

BtvStep take_btv_step(Device& device, const Samples& samples, const Image<float>& sharp,
                      const BtvSettings& settings, float step, float softness);

Image<float> solve_btv(Device& device, const Samples& samples, Image<float> start,
                       const BtvSettings& settings, const EstimateObserver& observe);

}  // namespace vergence
