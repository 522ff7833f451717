#pragma once

#include <QString>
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

/// With a true minus sign, and without the rounding errors of a multiple of the step.
inline QString tick_text(double value) {
  return QString::number(value, 'g', 7).replace('-', "−");
}

}  // namespace vergence
