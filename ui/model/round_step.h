#pragma once

#include <cmath>

namespace vergence {

/// The smallest of 1, 2, 5, 10, 20… times a power of ten that is at least `least`.
inline double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace vergence
