#pragma once

#include "gpu/cost/cost.h"

namespace vergence {

/// Moves each cost `share` of the way to the other volume's.
void blend_costs(Device& device, CostVolume& cost, const CostVolume& other, float share);

}  // namespace vergence
