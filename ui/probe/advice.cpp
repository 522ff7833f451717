#include "ui/probe/advice.h"

namespace vergence {
namespace {

constexpr const char* kTryHigher = "raising %1";
constexpr const char* kTryLower = "lowering %1";
constexpr const char* kTryOn = "turning on %1";
constexpr const char* kTryOff = "turning off %1";

}  // namespace

std::vector<Advice> advice_to_widen(bool downwards) {
  if (downwards) return {{"range.min", kTryLower}};
  return {{"range.count", kTryHigher}};
}

std::vector<Advice> advice_to_fill(const Reading& outlier) {
  const char* key = outlier.probe.outlier_class == kOccluded ? "fill.occlusions" : "fill.mismatches";
  if (!outlier.parameters.is_on(key)) return {{key, kTryOn}};
  return {{"fill.vote_rounds", kTryHigher}, {"filter.guided_median", kTryHigher}};
}

std::vector<Advice> advice_to_check_more(const Parameters& parameters) {
  if (!parameters.is_on("check.enabled")) return {{"check.enabled", kTryOn}};
  if (!parameters.is_on("check.tolerance")) return {{"check.uniqueness", kTryHigher}};
  return {{"check.tolerance", kTryLower}, {"check.uniqueness", kTryHigher}};
}

std::vector<Advice> advice_to_check_less(const Parameters& parameters) {
  std::vector<Advice> advice = {{"check.tolerance", kTryHigher}};
  for (const char* key : {"check.uniqueness", "check.speckle_size"}) {
    if (parameters.is_on(key)) advice.push_back({key, kTryLower});
  }
  return advice;
}

std::vector<Advice> advice_to_filter_less(const std::string& stage) {
  if (stage == "median") return {{"filter.median", kTryLower}};
  if (stage == "guided median") return {{"filter.guided_median", kTryLower}};
  if (stage == "smooth") return {{"filter.smoothing", kTryOff}};
  if (stage == "discontinuity") return {{"refine.discontinuity", kTryOff}};
  return {};
}

std::vector<Advice> advice_to_smooth_more(const Parameters& parameters) {
  if (parameters.is("matcher", "bp")) return {{"bp.jump", kTryHigher}, {"bp.levels", kTryHigher}};
  if (!parameters.is_on("sgm.enabled")) return {{"sgm.enabled", kTryOn}};
  return {{"sgm.p2", kTryHigher}, {"aggregate.passes_before", kTryHigher}};
}

std::vector<Advice> advice_to_smooth_less(bool is_small_step) {
  if (is_small_step) return advice_for_slopes();
  return {{"sgm.p2", kTryLower},
          {"sgm.edge_relax", kTryHigher},
          {"aggregate.max_arm", kTryLower},
          {"bp.jump_cap", kTryLower},
          {"bp.weight", kTryHigher}};
}

std::vector<Advice> advice_for_slopes() {
  return {{"sgm.p1", kTryLower}, {"aggregate.max_arm", kTryLower}, {"bp.jump", kTryLower}};
}

std::vector<Advice> advice_for_cost() {
  return {{"aggregate.passes_before", kTryHigher},
          {"cost.census_width", "changing %1"},
          {"cost.ad_window", "changing %1"},
          {"bp.data", "changing %1"}};
}

std::vector<Advice> advice_for_candidates() {
  return {{"bp.candidates", kTryHigher}, {"bp.levels", kTryLower}};
}

}  // namespace vergence
