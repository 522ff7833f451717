// The scores that the tuning tools go by: the metrics, the proxy, flicker, flatness and time.
#pragma once

#include <map>

#include "app/evaluate/holes.h"
#include "app/tune/objective.h"

namespace vergence {

inline constexpr std::string_view kTimeScore = "time";
inline constexpr std::string_view kPlaneScore = "plane";

/// A score to rank matches by.
struct Criterion {
  std::string key;
  bool more_is_better = false;

  bool is_better(double a, double b) const { return more_is_better ? a > b : a < b; }
};

/// What one match scored, or why it failed.
struct Measurement {
  std::map<std::string, double> by_key{};
  std::string failure{};

  /// Returns the score with that key, or NaN if it is missing.
  double of(const std::string& key) const;
};

/// Measures the proxy score, and the metrics too if there is truth.
Measurement measure_result(const MatchResult& result, const SharedTruth& truth, Holes holes);

}  // namespace vergence
