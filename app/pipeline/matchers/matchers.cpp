#include "app/pipeline/matchers/matchers.h"

#include "app/io/weights_file.h"

namespace vergence {
namespace {

/// `network` is a part of weights that have this `id`.
Lazy<LearnedFeatures> declare_features_by(const StageContext& context, const std::string& name,
                                          const std::shared_ptr<const Network>& network, double id,
                                          const Lazy<Views>& grey) {
  const auto copy = [&device = context.device, network] { return upload_network(device, *network); };
  const auto describe = [context](const DeviceNetwork& layers, const Views& views) {
    return LearnedFeatures{
        compute_features(context.device, layers, views.left, whole_moments_of(context, false)),
        compute_features(context.device, layers, views.right, whole_moments_of(context, true))};
  };
  const auto uploaded = context.cache.stage(stages::kUploadWeights + " of the " + name, {id}, copy);
  return context.cache.stage(name, {}, describe, uploaded, grey);
}

}  // namespace

// NOLINTNEXTLINE(readability-redundant-declaration): they are redundant only in a unity build.
DeclareMatcher declare_sgm, declare_bp;

const MatcherKind& matcher_of(const Parameters& parameters) {
  static constexpr MatcherKind kMatchers[] = {
      {choices::kMatcherSgm, declare_sgm, /*has_volume=*/true},
      {choices::kMatcherBp, declare_bp, /*has_volume=*/false},
  };
  return *std::ranges::find_if(kMatchers,
                               [&](const MatcherKind& kind) { return parameters.is(kind.choice); });
}

std::optional<Lazy<LearnedFeatures>> declare_features(const StageContext& context, const Lazy<Views>& grey) {
  const Parameters& p = context.parameters;
  if (!p.applies(keys::kCostLearnedGain)) return std::nullopt;
  const auto weights = load_weights(p.text(keys::kCostWeights));
  return declare_features_by(context, stages::kFeatures, {weights, &weights->network}, weights->id, grey);
}

Lazy<LearnedFeatures> declare_refiner_features(const StageContext& context, const Lazy<Views>& grey,
                                               const std::optional<Lazy<LearnedFeatures>>& of_cost) {
  const Parameters& p = context.parameters;
  const auto weights = load_refiner(p.text(keys::kRefineWeights));
  // The bundled refiner has the bundled features, and comparing them would hold up every frame.
  const bool are_bundled = p.text(keys::kCostWeights).empty() && p.text(keys::kRefineWeights).empty();
  if (of_cost &&
      (are_bundled || load_weights(p.text(keys::kCostWeights))->network == weights->network.features))
    return *of_cost;
  return declare_features_by(context, stages::kRefinerFeatures, {weights, &weights->network.features},
                             weights->id, grey);
}

CensusWindow census_window(const Parameters& parameters) {
  return {parameters.integer(keys::kCostCensusWidth), parameters.integer(keys::kCostCensusHeight)};
}

const Buffer<GreyMoments>* whole_moments_of(const StageContext& context, bool is_right) {
  return context.whole_moments != nullptr ? &context.whole_moments->at(is_right ? 1 : 0) : nullptr;
}

std::string run_name(const std::string& stage, const MatcherRequest& request) {
  return request.is_mirrored ? "right " + stage : stage;
}

}  // namespace vergence
