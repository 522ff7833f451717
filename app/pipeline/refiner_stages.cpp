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

RefinerOutputs declare_refiner(const StageContext& context, const RefinerRequest& request,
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

  const auto refine_first = [&device](const DeviceUNet& layers, const InitialMaps& start,
                                      const Similarity& volume, const Appearance& views) {
    return refine_once(device, layers, volume, views, start, start.disparity);
  };
  const auto refine = [&device](const DeviceUNet& layers, const InitialMaps& start, const Similarity& volume,
                                const Appearance& views, const RefinedMaps& before) {
    return refine_once(device, layers, volume, views, start, before.disparity);
  };
  auto refined = cache.stage(stages::pass(1), {}, refine_first, network, initial, similarity, appearance);
  maps.push_back({stages::pass(1), refined});
  for (int pass = 2; pass <= p.integer(keys::kRefinePasses); ++pass) {
    refined = cache.stage(stages::pass(pass), {}, refine, network, initial, similarity, appearance, refined);
    maps.push_back({stages::pass(pass), refined});
  }

  const auto drop = [&](const RefinedMaps& last) {
    return drop_doubtful(device, last, p.real(keys::kRefineMinConfidence));
  };
  const auto kept = cache.stage(stages::kDropDoubtful, p.values_for(Stage::DropDoubtful), drop, refined);
  if (p.is_on(keys::kRefineMinConfidence)) maps.push_back({stages::kDropDoubtful, kept});
  return {kept, refined};
}

}  // namespace vergence
