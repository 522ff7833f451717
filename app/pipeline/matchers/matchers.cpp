#include "app/pipeline/matchers/matchers.h"

#include "app/io/weights_file.h"

namespace vergence {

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

CensusWindow census_window(const Parameters& parameters) {
  return {parameters.integer(keys::kCostCensusWidth), parameters.integer(keys::kCostCensusHeight)};
}

const GreyMoments* whole_moments_of(const StageContext& context, bool is_right) {
  return context.whole_moments != nullptr ? &context.whole_moments->at(is_right ? 1 : 0) : nullptr;
}

std::string run_name(const std::string& stage, const MatcherRequest& request) {
  return request.is_mirrored ? "right " + stage : stage;
}

}  // namespace vergence
