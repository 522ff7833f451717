#include "app/probe/advice.h"

#include "app/stages/stage_names.h"

namespace vergence {
namespace {

constexpr const char* kTryHigher = "raising %1";
constexpr const char* kTryLower = "lowering %1";
constexpr const char* kTryOn = "turning on %1";
constexpr const char* kTryOff = "turning off %1";

}  // namespace

std::vector<Advice> advice_to_widen(bool downwards) {
  if (downwards) return {{keys::kRangeMin, kTryLower}};
  return {{keys::kRangeCount, kTryHigher}};
}

std::vector<Advice> advice_to_fill(const ProbeReading& outlier) {
  const Key key = outlier.probe.outlier_class == kOccluded ? keys::kFillOcclusions : keys::kFillMismatches;
  if (!outlier.parameters.is_on(key)) return {{key, kTryOn}};
  return {{keys::kFillVoteRounds, kTryHigher}, {keys::kFilterGuidedMedian, kTryHigher}};
}

std::vector<Advice> advice_to_guess_more() {
  return {{keys::kFillLargestGuess, kTryHigher}};
}

std::vector<Advice> advice_to_reject_more(const Parameters& parameters) {
  if (!parameters.is_on(keys::kCheckEnabled)) return {{keys::kCheckEnabled, kTryOn}};
  if (!parameters.is_on(keys::kCheckTolerance)) return {{keys::kCheckUniqueness, kTryHigher}};
  return {{keys::kCheckTolerance, kTryLower}, {keys::kCheckUniqueness, kTryHigher}};
}

std::vector<Advice> advice_to_reject_less(const Parameters& parameters) {
  std::vector<Advice> advice = {{keys::kCheckTolerance, kTryHigher}};
  for (const Key key : {keys::kCheckUniqueness, keys::kCheckSpeckleSize}) {
    if (parameters.is_on(key)) advice.push_back({key, kTryLower});
  }
  return advice;
}

std::vector<Advice> advice_to_filter_less(const std::string& stage) {
  if (stage == stages::kMedian) return {{keys::kFilterMedian, kTryLower}};
  if (stage == stages::kGuidedMedian) return {{keys::kFilterGuidedMedian, kTryLower}};
  if (stage == stages::kTemporal) return {{keys::kTemporalFrames, kTryLower}};
  if (stage == stages::kSmooth) return {{keys::kFilterSmoothing, kTryOff}};
  if (stage == stages::kDiscontinuity) return {{keys::kRefineDiscontinuity, kTryOff}};
  return {};
}

std::vector<Advice> advice_to_smooth_more(const Parameters& parameters) {
  if (parameters.is(choices::kMatcherBp)) return {{keys::kBpJump, kTryHigher}, {keys::kBpLevels, kTryHigher}};
  if (!parameters.is_on(keys::kSgmEnabled)) return {{keys::kSgmEnabled, kTryOn}};
  return {{keys::kSgmP2, kTryHigher}, {keys::kAggregatePassesBefore, kTryHigher}};
}

std::vector<Advice> advice_to_smooth_less(bool is_small_step) {
  if (is_small_step) return advice_for_slopes();
  return {{keys::kSgmP2, kTryLower},
          {keys::kSgmEdgeRelax, kTryHigher},
          {keys::kAggregateMaxArm, kTryLower},
          {keys::kBpJumpCap, kTryLower},
          {keys::kBpWeight, kTryHigher}};
}

std::vector<Advice> advice_for_slopes() {
  return {{keys::kSgmP1, kTryLower}, {keys::kAggregateMaxArm, kTryLower}, {keys::kBpJump, kTryLower}};
}

std::vector<Advice> advice_for_cost() {
  return {{keys::kAggregatePassesBefore, kTryHigher},
          {keys::kCostCensusWidth, "changing %1"},
          {keys::kCostAdWindow, "changing %1"},
          {keys::kBpData, "changing %1"}};
}

std::vector<Advice> advice_for_candidates() {
  return {{keys::kBpCandidates, kTryHigher}, {keys::kBpLevels, kTryLower}};
}

}  // namespace vergence
