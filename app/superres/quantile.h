#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace vergence {

/// The value below which that share of the values lies. It leaves out NaNs, and is 0 if nothing is left.
inline float quantile_of_known(std::vector<float> values, double share) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace vergence
