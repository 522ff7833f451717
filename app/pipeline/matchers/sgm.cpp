// Semi-global matching, or any other method that chooses from a volume of costs.
#include "app/pipeline/matchers/matchers.h"
#include "gpu/aggregate/aggregate.h"
#include "gpu/cost/absolute_difference.h"
#include "gpu/cost/blend.h"

namespace vergence {
namespace {

CostVolume compute_cost(Device& device, const Views& grey, const Parameters& p) {
  const int cap = p.integer(keys::kCostCap);
  if (p.is(choices::kCostTypeCensus))
    return census_cost(device, grey.left, grey.right, p.range(), census_window(p), cap);
  if (p.is(choices::kCostTypeAd)) {
    return ad_cost(device, grey.left, grey.right, p.range(),
                   {p.integer(keys::kCostAdWindow), p.integer(keys::kCostAdLimit)}, cap);
  }
  return ad_census_cost(device, grey.left, grey.right, p.range(),
                        {census_window(p), p.real(keys::kCostCensusLambda), p.real(keys::kCostAdLambda)},
                        cap);
}

/// Calls sum_paths or semi_global_match. For a strip, `whole` has the moments of the whole view.
template <class Walk>
auto run_sgm(Walk walk, Device& device, const CostVolume& costs, const Views& views, const Parameters& p,
             const Buffer<GreyMoments>* whole) {
  SgmSettings settings{.paths = p.integer(keys::kSgmPaths),
                       .p1 = p.integer(keys::kSgmP1),
                       .p2 = p.integer(keys::kSgmP2),
                       .edge_threshold = p.integer(keys::kSgmEdgeThreshold),
                       .edge_relax = p.real(keys::kSgmEdgeRelax),
                       .edges_in_both = p.is(choices::kSgmEdgeTestBoth),
                       .both_relax = p.real(keys::kSgmBothRelax),
                       .ground_bias = p.real(keys::kSgmGroundBias),
                       .edge_deviations = p.value(keys::kSgmEdgeDeviations)};
  Buffer<GreyMoments> own;
  if (p.is_on(keys::kSgmEdgeDeviations)) {
    if (whole == nullptr) own = grey_moments(device, to_grey(device, views.left));
    settings.moments = whole != nullptr ? whole->data() : own.data();
  }
  return walk(device, costs, views.left, views.right, settings);
}

Lazy<CostVolume> declare_cost(const StageContext& context, const Lazy<Views>& grey,
                              const MatcherRequest& request) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const std::string name = run_name(stages::kCost, request);
  if (!request.features) {
    const auto match_pixels = [&](const Views& views) { return compute_cost(device, views, p); };
    return context.cache.stage(name, p.values_for(Stage::Cost), match_pixels, grey);
  }
  const auto match_features = [&, mirrored = request.is_mirrored](const LearnedFeatures& features,
                                                                  const Views& views) {
    const int cap = p.integer(keys::kCostCap);
    CostVolume cost = learned_cost(device, features.left, features.right,
                                   {p.range(), p.real(keys::kCostLearnedGain), cap, mirrored});
    if (p.is_on(keys::kCostCensusShare)) {
      blend_costs(device, cost,
                  census_cost(device, views.left, views.right, p.range(), census_window(p), cap),
                  p.real(keys::kCostCensusShare));
    }
    return cost;
  };
  return context.cache.stage(name, p.values_for(Stage::Cost), match_features, *request.features, grey);
}

template <class Cell>
Lazy<Volume<Cell>> declare_aggregation(const StageContext& context, const std::string& name, int passes,
                                       const Lazy<Volume<Cell>>& volume, const Lazy<Views>& grey) {
  if (passes == 0) return volume;
  const Parameters& p = context.parameters;
  const ArmSettings arms{p.integer(keys::kAggregateThreshold), p.integer(keys::kAggregateMaxArm)};
  const auto compute = [&device = context.device, arms, passes](const Volume<Cell>& costs,
                                                                const Views& views) {
    return aggregate(device, costs, views.left, views.right, arms, passes);
  };
  std::vector<double> settings = p.values_for(Stage::Aggregate);
  settings.push_back(passes);
  return context.cache.stage(name, settings, compute, volume, grey);
}

}  // namespace

MatcherOutputs declare_sgm(const StageContext& context, const Lazy<Views>& pictures, const Lazy<Views>& grey,
                           const MatcherRequest& request) {
  StageCache& cache = context.cache;
  Device& device = context.device;
  const Parameters& p = context.parameters;

  const Buffer<GreyMoments>* const whole = whole_moments_of(context, request.is_mirrored);
  auto cost = declare_cost(context, grey, request);
  std::vector<StageMap> maps = {{stages::kCost, cost}};
  cost = declare_aggregation(context, run_name(stages::kAggregate, request),
                             p.integer(keys::kAggregatePassesBefore), cost, grey);

  if (p.is_on(keys::kAggregatePassesBefore)) maps.push_back({stages::kAggregate, cost});

  const int passes_after = p.is_on(keys::kSgmEnabled) ? p.integer(keys::kAggregatePassesAfter) : 0;
  if (p.is_on(keys::kSgmEnabled) && passes_after == 0 && !request.needs_confidence && !request.needs_sums) {
    const auto optimise = [&, whole](const CostVolume& costs, const Views& views) {
      return run_sgm(semi_global_match, device, costs, views, p, whole);
    };
    const auto winners = cache.stage(run_name(stages::kOptimise, request), p.values_for(Stage::Optimise),
                                     optimise, cost, pictures);
    maps.push_back({stages::kOptimise, winners});
    return {winners, std::nullopt, maps};
  }

  const auto sum = [&, whole](const CostVolume& costs, const Views& views) {
    return p.is_on(keys::kSgmEnabled) ? run_sgm(sum_paths, device, costs, views, p, whole)
                                      : widen(device, costs);
  };
  auto sums =
      cache.stage(run_name(stages::kSum, request), p.values_for(Stage::Optimise), sum, cost, pictures);
  if (p.is_on(keys::kSgmEnabled)) maps.push_back({stages::kOptimise, sums});
  sums = declare_aggregation(context, run_name(stages::kAggregateAgain, request), passes_after, sums, grey);
  if (passes_after > 0) maps.push_back({stages::kAggregateAgain, sums});
  const auto select = [&device, rate = request.needs_confidence](const SumVolume& volume) {
    Winners winners = select_winners(device, volume);
    if (rate) winners.confidence = rate_winners(device, volume, winners.left);
    return winners;
  };
  return {cache.stage(run_name(stages::kSelect, request), {static_cast<double>(request.needs_confidence)},
                      select, sums),
          sums, maps};
}

}  // namespace vergence
