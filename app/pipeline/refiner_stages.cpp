#include "app/pipeline/refiner_stages.h"

#include "app/io/weights_file.h"

namespace vergence {
namespace {

Lazy<Similarity> declare_similarity(const StageContext& context, const Lazy<LearnedFeatures>& features) {
  const DisparityRange range = context.parameters.range();
  const auto compare = [&device = context.device, range](const LearnedFeatures& views) {
    return compute_similarity(device, views.left, views.right, range);
  };
  return context.cache.stage(stages::kSimilarity,
                             {static_cast<double>(range.min), static_cast<double>(range.count)}, compare,
                             features);
}

Lazy<Appearance> declare_appearance(const StageContext& context, const RefinerRequest& request) {
  const auto describe = [context](const Views& pictures, const Views& grey) {
    Device& device = context.device;
    if (const ViewMoments* whole = context.whole_moments)
      return describe_views(device, pictures.left, pictures.right, whole->front(), whole->back());
    return describe_views(device, pictures.left, pictures.right, grey_moments(device, grey.left),
                          grey_moments(device, grey.right));
  };
  return context.cache.stage(stages::kAppearance, {}, describe, request.pictures, request.grey);
}

}  // namespace

bool has_coarser_level(const Parameters& parameters, cv::Size size) {
  constexpr int kWidestRange = 80;
  constexpr int kMostPixels = 400'000;
  constexpr int kShortestSide = 64;
  return parameters.refines() && std::min(size.width, size.height) >= kShortestSide &&
         (parameters.range().count > kWidestRange || size.area() > kMostPixels) &&
         load_refiner(parameters.text(keys::kRefineWeights))->network.is_pyramid;
}

ResultMaps declare_refiner(const StageContext& context, const RefinerRequest& request,
                           std::vector<StageMap>& maps) {
  StageCache& cache = context.cache;
  Device& device = context.device;
  const Parameters& p = context.parameters;

  const auto weights = load_refiner(p.text(keys::kRefineWeights));
  const auto network = cache.stage(stages::kUploadWeights + " of the refiner", {weights->id},
                                   [&device, weights] { return upload_unet(device, weights->network.unet); });
  const auto similarity =
      declare_similarity(context, declare_refiner_features(context, request.grey, request.features));
  const auto appearance = declare_appearance(context, request);
  const auto close = [&](const DisparityMap& map, const OutlierMap& classes) {
    return close_holes(device, map, classes, p.range());
  };
  const auto initial = cache.stage(stages::kCloseHoles, {}, close, request.disparity, request.outliers);

  auto prior = empty_stage<Prior>();
  auto prior_confidence = empty_stage<Image<float>>();
  if (request.coarser) {
    const auto start = [&](const DisparityMap& enlarged, const InitialMaps& matched) {
      return make_prior(device, matched, enlarged, p.range());
    };
    prior = cache.stage(stages::kPrior, {}, start, request.coarser->disparity, initial);
    prior_confidence = request.coarser->confidence;
  }

  const bool is_pyramid = weights->network.is_pyramid;
  const auto refine = [&device, is_pyramid](const RefinedMaps& before, const Prior& coarser,
                                            const Image<float>& trust, const DeviceUNet& layers,
                                            const InitialMaps& start, const Similarity& volume,
                                            const Appearance& views) {
    return refine_once(device, layers, {volume, views, start, coarser, trust, before, is_pyramid});
  };
  // The levels share the work, so each needs one pass fewer than a single one would.
  const bool is_one_of_several = request.coarser || context.level_scale > 1;
  const int passes = std::max(1, p.integer(keys::kRefinePasses) - (is_one_of_several ? 1 : 0));
  auto refined = empty_stage<RefinedMaps>();
  for (int pass = 1; pass <= passes; ++pass) {
    refined = cache.stage(stages::pass(pass), {}, refine, refined, prior, prior_confidence, network, initial,
                          similarity, appearance);
    maps.push_back({stages::pass(pass), refined});
  }

  const auto drop = [&](const RefinedMaps& last) {
    return drop_doubtful(device, last, p.real(keys::kRefineMinConfidence));
  };
  const auto kept = cache.stage(stages::kDropDoubtful, p.values_for(Stage::DropDoubtful), drop, refined);
  if (p.is_on(keys::kRefineMinConfidence)) maps.push_back({stages::kDropDoubtful, kept});
  return {kept, request.outliers, part_of(refined, &RefinedMaps::confidence),
          is_pyramid ? part_of(refined, &RefinedMaps::margin) : empty_stage<Image<float>>()};
}

}  // namespace vergence
