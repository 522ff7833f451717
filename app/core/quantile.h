#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace vergence {

/// The value that sorting would put at `rank`. It reorders the values.
template <class Value>
Value ranked(std::vector<Value>& values, size_t rank) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, place);
  return *place;
}

/// The value below which that share of the values lies. There is at least one.
template <class Value>
Value quantile(std::vector<Value> values, double share) {
  return ranked(values, std::lround(share * static_cast<double>(values.size() - 1)));
}

/// Likewise, but it leaves out NaNs, and is 0 if nothing is left.
inline float quantile_of_known(std::vector<float> values, double share) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  return values.empty() ? 0 : quantile(std::move(values), share);
}

}  // namespace vergence
