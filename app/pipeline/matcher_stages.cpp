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
  return {p.integer("cost.census_width"), p.integer("cost.census_height")};
}

CostVolume compute_cost(Device& device, const Views& grey, const Parameters& p) {
  const int cap = p.integer("cost.cap");
  if (p.is("cost.type", "census"))
    return census_cost(device, grey.left, grey.right, p.range(), census_window(p), cap);
  if (p.is("cost.type", "ad")) {
    return ad_cost(device, grey.left, grey.right, p.range(),
                   {p.integer("cost.ad_window"), p.integer("cost.ad_limit")}, cap);
  }
  return ad_census_cost(device, grey.left, grey.right, p.range(),
                        {census_window(p), p.real("cost.census_lambda"), p.real("cost.ad_lambda")}, cap);
}

const GreyMoments* whole_moments_of(const StageContext& context, bool is_right) {
  return context.whole_moments != nullptr ? &context.whole_moments->at(is_right ? 1 : 0) : nullptr;
}

int edge_threshold(Device& device, const Picture& picture, const Parameters& p, const GreyMoments* whole) {
  if (!p.is_on("sgm.edge_deviations")) return p.integer("sgm.edge_threshold");
  const double deviation = whole != nullptr ? whole->deviation / kGreyLevel : grey_deviation(device, picture);
  return std::max(1, static_cast<int>(std::lround(p.value("sgm.edge_deviations") * deviation)));
}

SgmSettings sgm_settings(Device& device, const Views& views, const Parameters& p, const GreyMoments* whole) {
  return {.paths = p.integer("sgm.paths"),
          .p1 = p.integer("sgm.p1"),
          .p2 = p.integer("sgm.p2"),
          .edge_threshold = edge_threshold(device, views.left, p, whole),
          .edge_relax = p.real("sgm.edge_relax"),
          .edges_in_both = p.is("sgm.edge_test", "both"),
          .both_relax = p.real("sgm.both_relax"),
          .ground_bias = p.real("sgm.ground_bias")};
}

BpSettings bp_settings(const Parameters& p, bool refine) {
  return {.census = p.is("bp.data", "census"),
          .colour = p.is_on("bp.color"),
          .window = census_window(p),
          .levels = p.integer("bp.levels"),
          .iterations = p.integer("bp.iterations"),
          .candidates = p.integer("bp.candidates"),
          .weight = p.real("bp.weight"),
          .data_cap = p.integer("bp.data_cap"),
          .jump = p.real("bp.jump"),
          .jump_cap = p.real("bp.jump_cap"),
          .edge_threshold = p.integer("bp.edge_threshold"),
          .edge_relax = p.real("bp.edge_relax"),
          .float_messages = p.is("bp.precision", "float"),
          .refine = refine};
}

std::string run_name(const std::string& stage, const MatcherRequest& request) {
  return request.is_mirrored ? "right " + stage : stage;
}

Lazy<CostVolume> declare_cost(const StageContext& context, const Lazy<Views>& grey,
                              const MatcherRequest& request) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const std::string name = run_name("cost", request);
  if (!request.features) {
    const auto match_pixels = [&](const Views& views) { return compute_cost(device, views, p); };
    return context.cache.stage(name, p.values_for(Stage::Cost), match_pixels, grey);
  }
  const auto match_features = [&, mirrored = request.is_mirrored](const LearnedFeatures& features,
                                                                  const Views& views) {
    const int cap = p.integer("cost.cap");
    CostVolume cost = learned_cost(device, features.left, features.right,
                                   {p.range(), p.real("cost.learned_gain"), cap, mirrored});
    if (p.is_on("cost.census_share")) {
      blend_costs(device, cost,
                  census_cost(device, views.left, views.right, p.range(), census_window(p), cap),
                  p.real("cost.census_share"));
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
  const ArmSettings arms{p.integer("aggregate.threshold"), p.integer("aggregate.max_arm")};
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
  const bool refine = !request.is_mirrored && (p.is_on("refine.subpixel") || request.needs_confidence);
  BpSettings chosen = bp_settings(p, refine);
  chosen.keep_candidates = request.needs_candidates;
  const auto compute = [&device = context.device, &p, chosen](const Views& views) {
    return belief_propagation(device, views.left, views.right, p.range(), chosen);
  };
  std::vector<double> settings = p.values_for(Stage::Cost);
  settings.push_back(refine);
  settings.push_back(request.needs_candidates);
  const auto winners = context.cache.stage(run_name("bp", request), settings, compute, pictures);
  return {winners, std::nullopt, {{"bp", winners}}};
}

}  // namespace

std::optional<Lazy<LearnedFeatures>> declare_features(const StageContext& context, const Lazy<Views>& grey) {
  Device& device = context.device;
  if (!context.parameters.applies(parameter_named("cost.weights"))) return std::nullopt;
  const auto weights = load_weights(context.parameters.text("cost.weights"));
  const auto network = context.cache.stage(kUploadStage + " weights", {weights->id}, [&device, weights] {
    return upload_network(device, weights->network);
  });
  const auto describe = [context](const DeviceNetwork& layers, const Views& views) {
    return LearnedFeatures{
        compute_features(context.device, layers, views.left, whole_moments_of(context, false)),
        compute_features(context.device, layers, views.right, whole_moments_of(context, true))};
  };
  return context.cache.stage("features", {}, describe, network, grey);
}

MatcherOutputs declare_matcher(const StageContext& context, const Lazy<Views>& pictures,
                               const Lazy<Views>& grey, const MatcherRequest& request) {
  StageCache& cache = context.cache;
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (p.is("matcher", "bp")) return declare_bp(context, pictures, request);

  const GreyMoments* const whole = whole_moments_of(context, request.is_mirrored);
  auto cost = declare_cost(context, grey, request);
  std::vector<StageMap> maps = {{"cost", cost}};
  cost = declare_aggregation(context, run_name("aggregate", request), p.integer("aggregate.passes_before"),
                             cost, grey);

  if (p.is_on("aggregate.passes_before")) maps.push_back({"aggregate", cost});

  const int passes_after = p.is_on("sgm.enabled") ? p.integer("aggregate.passes_after") : 0;
  if (p.is_on("sgm.enabled") && passes_after == 0 && !request.needs_confidence && !request.needs_sums) {
    const auto optimise = [&, whole](const CostVolume& costs, const Views& views) {
      return semi_global_match(device, costs, views.left, views.right, sgm_settings(device, views, p, whole));
    };
    const auto winners =
        cache.stage(run_name("optimise", request), p.values_for(Stage::Optimise), optimise, cost, pictures);
    maps.push_back({"optimise", winners});
    return {winners, std::nullopt, maps};
  }

  const auto sum = [&, whole](const CostVolume& costs, const Views& views) {
    return p.is_on("sgm.enabled")
               ? sum_paths(device, costs, views.left, views.right, sgm_settings(device, views, p, whole))
               : widen(device, costs);
  };
  auto sums = cache.stage(run_name("sum", request), p.values_for(Stage::Optimise), sum, cost, pictures);
  if (p.is_on("sgm.enabled")) maps.push_back({"optimise", sums});
  sums = declare_aggregation(context, run_name("aggregate again", request), passes_after, sums, grey);
  if (passes_after > 0) maps.push_back({"aggregate again", sums});
  const auto select = [&device, rate = request.needs_confidence](const SumVolume& volume) {
    Winners winners = select_winners(device, volume);
    if (rate) winners.confidence = rate_winners(device, volume, winners.left);
    return winners;
  };
  return {
      cache.stage(run_name("select", request), {static_cast<double>(request.needs_confidence)}, select, sums),
      sums, maps};
}

}  // namespace vergence
