#include "app/probe/evidence.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "app/stages/stage_names.h"

namespace vergence {
namespace {

bool any_agrees(const std::vector<int>& disparities, float target) {
  return std::ranges::any_of(disparities, [&](int each) { return agree(static_cast<float>(each), target); });
}

}  // namespace

CostCurve::CostCurve(const PixelProbe& probe, float PixelProbe::Cost::*cost) {
  if (probe.costs.empty()) return;
  const PixelProbe::Cost& least = *std::ranges::min_element(probe.costs, {}, cost);
  best_ = least.disparity;
  // "About as low" is the first tenth of the way up to the mean, whatever the cost's unit.
  const float sum = std::accumulate(probe.costs.begin(), probe.costs.end(), 0.0F,
                                    [&](float so_far, const auto& each) { return so_far + each.*cost; });
  const float limit = std::lerp(least.*cost, sum / static_cast<float>(probe.costs.size()), 0.1F);
  for (const PixelProbe::Cost& each : probe.costs) {
    all_.push_back(each.disparity);
    if (each.*cost <= limit) low_.push_back(each.disparity);
  }
  is_ambiguous_ = !low_.empty() && low_.back() - low_.front() > 2;
}

bool CostCurve::favours(float disparity) const {
  return any_agrees(low_, disparity);
}

bool CostCurve::covers(float disparity) const {
  return any_agrees(all_, disparity);
}

std::vector<const PixelProbe::Value*> crossings(const PixelProbe& probe, float target) {
  std::vector<const PixelProbe::Value*> found;
  bool agreed = agree(static_cast<float>(probe.winner), target);
  const auto first = std::ranges::find(probe.values, stages::kCheck, &PixelProbe::Value::stage);
  for (const PixelProbe::Value& value : std::span(first, probe.values.end())) {
    if (!std::isfinite(value.disparity) && &value != &probe.values.back()) continue;  // It awaits filling.
    // A coarser level is no step on the way from the winner.
    if (stages::is_level(value.stage) || agree(value.disparity, target) == agreed) continue;
    agreed = !agreed;
    found.push_back(&value);
  }
  return found;
}

const PixelProbe::Value* last_crossing(const PixelProbe& probe, float target) {
  const std::vector<const PixelProbe::Value*> all = crossings(probe, target);
  return all.empty() ? nullptr : all.back();
}

}  // namespace vergence
