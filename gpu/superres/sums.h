// Sums over whole images. Their parts stay on the device until the host needs them, so that it waits once for
// several.
#pragma once

#include <initializer_list>

#include "gpu/runtime/image.h"

namespace vergence {

/// Each row holds the parts of one sum.
using SumParts = Image<double>;

inline constexpr int kMostSums = 16;

/// Waits for the device, and gives the sum of each row of each, up to kMostSums in all. On one device they
/// are the same every time.
std::vector<double> add_up(Device& device, std::initializer_list<ImageView<const double>> sums);

}  // namespace vergence
