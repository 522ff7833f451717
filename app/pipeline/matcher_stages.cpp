#include "app/pipeline/matcher_stages.h"

#include "app/io/weights_file.h"
#include "gpu/aggregate/aggregate.h"
#include "gpu/bp/bp.h"
#include "gpu/cost/absolute_difference.h"
#include "gpu/cost/blend.h"
#include "gpu/prepare/prepare.h"

namespace vergence {
namespace {

CensusWindow census_window(const Parameters& p) {
  return {p.integer(keys::kCostCensusWidth), p.integer(keys::kCostCensusHeight)};
}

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

const GreyMoments* whole_moments_of(const StageContext& context, bool is_right) {
  return context.whole_moments != nullptr ? &context.whole_moments->at(is_right ? 1 : 0) : nullptr;
}

int edge_threshold(Device& device, const Picture& picture, const Parameters& p, const GreyMoments* whole) {
  if (!p.is_on(keys::kSgmEdgeDeviations)) return p.integer(keys::kSgmEdgeThreshold);
  const double deviation = whole != nullptr ? whole->deviation / kGreyLevel : grey_deviation(device, picture);
  return std::max(1, static_cast<int>(std::lround(p.value(keys::kSgmEdgeDeviations) * deviation)));
}

SgmSettings sgm_settings(Device& device, const Views& views, const Parameters& p, const GreyMoments* whole) {
  return {.paths = p.integer(keys::kSgmPaths),
          .p1 = p.integer(keys::kSgmP1),
          .p2 = p.integer(keys::kSgmP2),
          .edge_threshold = edge_threshold(device, views.left, p, whole),
          .edge_relax = p.real(keys::kSgmEdgeRelax),
          .edges_in_both = p.is(choices::kSgmEdgeTestBoth),
          .both_relax = p.real(keys::kSgmBothRelax),
          .ground_bias = p.real(keys::kSgmGroundBias)};
}

BpSettings bp_settings(const Parameters& p, bool refine) {
  return {.census = p.is(choices::kBpDataCensus),
          .colour = p.is_on(keys::kBpColor),
          .window = census_window(p),
          .levels = p.integer(keys::kBpLevels),
          .iterations = p.integer(keys::kBpIterations),
          .candidates = p.integer(keys::kBpCandidates),
          .weight = p.real(keys::kBpWeight),
          .data_cap = p.integer(keys::kBpDataCap),
          .jump = p.real(keys::kBpJump),
          .jump_cap = p.real(keys::kBpJumpCap),
          .edge_threshold = p.integer(keys::kBpEdgeThreshold),
          .edge_relax = p.real(keys::kBpEdgeRelax),
          .float_messages = p.is(choices::kBpPrecisionFloat),
          .refine = refine};
}

std::string run_name(const std::string& stage, const MatcherRequest& request) {
  return request.is_mirrored ? "right " + stage : stage;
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

MatcherOutputs declare_bp(const StageContext& context, const Lazy<Views>& pictures,
                          const MatcherRequest& request) {
  const Parameters& p = context.parameters;
  const bool refine = !request.is_mirrored && (p.is_on(keys::kRefineSubpixel) || request.needs_confidence);
  BpSettings chosen = bp_settings(p, refine);
  chosen.keep_candidates = request.needs_candidates;
  const auto compute = [&device = context.device, &p, chosen](const Views& views) {
    return belief_propagation(device, views.left, views.right, p.range(), chosen);
  };
  std::vector<double> settings = p.values_for(Stage::Cost);
  settings.push_back(refine);
  settings.push_back(request.needs_candidates);
  const auto winners = context.cache.stage(run_name(stages::kBp, request), settings, compute, pictures);
  return {winners, std::nullopt, {{stages::kBp, winners}}};
}

}  // namespace

std::optional<Lazy<LearnedFeatures>> declare_features(const StageContext& context, const Lazy<Views>& grey) {
  Device& device = context.device;
  if (!context.parameters.applies(keys::kCostWeights)) return std::nullopt;
  const auto weights = load_weights(context.parameters.text(keys::kCostWeights));
  const auto network = context.cache.stage(stages::kUpload + " weights", {weights->id}, [&device, weights] {
    return upload_network(device, weights->network);
  });
  const auto describe = [context](const DeviceNetwork& layers, const Views& views) {
    return LearnedFeatures{
        compute_features(context.device, layers, views.left, whole_moments_of(context, false)),
        compute_features(context.device, layers, views.right, whole_moments_of(context, true))};
  };
  return context.cache.stage(stages::kFeatures, {}, describe, network, grey);
}

MatcherOutputs declare_matcher(const StageContext& context, const Lazy<Views>& pictures,
                               const Lazy<Views>& grey, const MatcherRequest& request) {
  StageCache& cache = context.cache;
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (p.is(choices::kMatcherBp)) return declare_bp(context, pictures, request);

  const GreyMoments* const whole = whole_moments_of(context, request.is_mirrored);
  auto cost = declare_cost(context, grey, request);
  std::vector<StageMap> maps = {{stages::kCost, cost}};
  cost = declare_aggregation(context, run_name(stages::kAggregate, request),
                             p.integer(keys::kAggregatePassesBefore), cost, grey);

  if (p.is_on(keys::kAggregatePassesBefore)) maps.push_back({stages::kAggregate, cost});

  const int passes_after = p.is_on(keys::kSgmEnabled) ? p.integer(keys::kAggregatePassesAfter) : 0;
  if (p.is_on(keys::kSgmEnabled) && passes_after == 0 && !request.needs_confidence && !request.needs_sums) {
    const auto optimise = [&, whole](const CostVolume& costs, const Views& views) {
      return semi_global_match(device, costs, views.left, views.right, sgm_settings(device, views, p, whole));
    };
    const auto winners = cache.stage(run_name(stages::kOptimise, request), p.values_for(Stage::Optimise),
                                     optimise, cost, pictures);
    maps.push_back({stages::kOptimise, winners});
    return {winners, std::nullopt, maps};
  }

  const auto sum = [&, whole](const CostVolume& costs, const Views& views) {
    return p.is_on(keys::kSgmEnabled)
               ? sum_paths(device, costs, views.left, views.right, sgm_settings(device, views, p, whole))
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
