#pragma once

#include "gpu/superres/solver.h"

namespace vergence {

using Objective = std::function<Slope(const Image<float>&)>;

/// L-BFGS with a history of five and a Wolfe line search. Every iteration lowers the energy; it stops
/// early when none can do so notably.
Image<float> minimise_lbfgs(Device& device, const Objective& slope_at, Image<float> start, int iterations,
                            const EstimateObserver& observe);

}  // namespace vergence
