#include "app/tune/measurement.h"

#include "app/evaluate/evaluation.h"

namespace vergence {

double Measurement::of(const std::string& key) const {
  const auto found = by_key.find(key);
  return found != by_key.end() ? found->second : NAN;
}

Measurement measure_result(const MatchResult& result, const SharedTruth& truth, Holes holes) {
  Measurement measurement;
  measurement.by_key.emplace(kProxyScore, proxy_score(result));
  if (result.sequence.flicker) measurement.by_key.emplace(kFlickerScore, *result.sequence.flicker);
  if (!truth) return measurement;
  const Scores scores = evaluate(result.disparity, truth, holes)->scores.headline();
  for (const Metric& metric : kMetrics) measurement.by_key.emplace(metric.key, scores.*metric.value);
  return measurement;
}

}  // namespace vergence
