// Costs from the absolute difference (AD) of grey values.
#pragma once

#include "gpu/cost/census.h"

namespace vergence {

inline constexpr int kMaxAdWindow = 15;

struct AdSettings {
  int window = 9;  ///< Odd.
  int limit = 30;  ///< The mean difference, in 8-bit grey levels, that costs kMaxCost.
};

/// The mean absolute difference over a window, scaled to 0…kMaxCost and clamped at `cap`.
CostVolume ad_cost(Device& device, const Picture& left_grey, const Picture& right_grey, DisparityRange range,
                   AdSettings settings, int cap);

struct AdCensusSettings {
  CensusWindow window;
  float census_lambda = 30;  ///< In bits.
  float ad_lambda = 10;      ///< In 8-bit grey levels.
};

/// Mei and others (2011): the sum of 1 − exp(−c/λ) for the census and for the single pixel's difference,
/// scaled to 0…kMaxCost and clamped at `cap`.
CostVolume ad_census_cost(Device& device, const Picture& left_grey, const Picture& right_grey,
                          DisparityRange range, const AdCensusSettings& settings, int cap);

}  // namespace vergence
