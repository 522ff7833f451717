#include "app/pipeline/stages.h"

#include "app/pipeline/external_stages.h"
#include "app/pipeline/margin.h"
#include "gpu/prepare/equalize.h"
#include "gpu/refine/plain_regions.h"

namespace vergence {
namespace {

Lazy<Masks> declare_masks(const StageContext& context, const StereoPair& pair) {
  if (!pair.has_invalid_pixels()) return empty_stage<Masks>();
  const auto copy = [&device = context.device, &pair] {
    if (pair.on_device) return Masks{pair.on_device->masks[0].shared(), pair.on_device->masks[1].shared()};
    return Masks{upload(device, pair.left.mask()), upload(device, pair.right.mask())};
  };
  return context.cache.stage(stages::kMasks, {static_cast<double>(pair.id)}, copy);
}

Lazy<Views> declare_equalised(const StageContext& context, const Lazy<Views>& pictures) {
  if (!context.parameters.is_on(keys::kPrepareEqualize) || context.parameters.has_external_matcher())
    return pictures;
  const auto spread = [&device = context.device](const Views& views) {
    return Views{equalize(device, views.left), equalize(device, views.right)};
  };
  return context.cache.stage(stages::kEqualise, {}, spread, pictures);
}

void declare_plain_regions(const StageContext& context, const Lazy<Masks>& masks, LevelOutputs& level) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (p.real(keys::kFillLargestGuess) >= kGuessEverything || p.has_external_matcher()) return;
  // The network's guesses are often good, so they stay, but they are not to be relied on.
  const float most_confidence = p.refines() ? 0.25F : 0;
  const GuessLimit limit{p.real(keys::kFillLargestGuess) / 100,
                         most_confidence > 0 && most_confidence >= p.real(keys::kRefineMinConfidence)};
  const auto mark = [&device, limit](const DisparityMap& map, const OutlierMap& classes, const Views& grey,
                                     const Masks& valid) {
    return mark_plain_regions(device, {grey.left, grey.right, valid.left}, map, classes, limit);
  };
  ResultMaps& result = level.result;
  const auto marked = context.cache.stage(stages::kPlainRegions, p.values_for(Stage::PlainRegions), mark,
                                          result.disparity, result.outliers, level.grey, masks);
  result.disparity = part_of(marked, &ClassifiedMap::disparity);
  result.outliers = part_of(marked, &ClassifiedMap::classes);
  level.maps.push_back({stages::kPlainRegions, result.disparity});
  if (!result.confidence.exists()) return;
  const auto lower = [&device, most_confidence](const Image<float>& confidence, const OutlierMap& classes) {
    return limit_confidence(device, confidence, classes, most_confidence);
  };
  result.confidence =
      context.cache.stage(stages::kLimitConfidence, {}, lower, result.confidence, result.outliers);
}

/// A quick census match of the matched area, with stages of its own.
Lazy<DisparityMap> declare_side_match(const StageContext& context, const std::string& purpose,
                                      const WorkingViews& views, const Parameters& parameters, int factor) {
  const StageContext side{context.cache, context.device,
                          context.cache.keep(shrunken_parameters(parameters, factor))};
  return context.cache.with_suffix(" for " + purpose, [&] {
    return declare_level(side, declare_shrunken(side, views.input, views.limits.matched, factor), {})
        .result.disparity;
  });
}

ResultMaps declare_detail(const StageContext& context, const WorkingViews& views, const ResultMaps& maps) {
  Parameters census;
  census.set_range(views.limits.range);
  census.set(keys::kFillOcclusions, 0);

  census.set(keys::kFillMismatches, 0);
  const auto take = [&device = context.device](const MapSetView& enlarged, const DisparityMap& detail) {
    return take_detail(device, enlarged, detail);
  };
  return declare_changed_maps(context, stages::kDetail, {}, take, maps,
                              declare_side_match(context, "detail", views, census, 1));
}

constexpr int kNearSearchFactor = 4;

/// What is nearer than the near limit has no true match in the range, and would get a wrong one. A small
/// copy is matched over the parameters' own range to find it.
Lazy<DisparityMap> declare_near_search(const StageContext& context, const WorkingViews& views) {
  if (context.parameters.range().max() <= views.limits.range.max()) return empty_stage<DisparityMap>();
  Parameters plain;
  plain.set_range(context.parameters.range());
  return declare_side_match(context, "the near limit", views, plain, kNearSearchFactor);
}

ResultMaps declare_placed(const StageContext& context, const WorkingViews& views, const ResultMaps& maps) {
  const auto place = [&device = context.device, limits = views.limits, size = views.input.size](
                         const MapSetView& matched, const Image<uint8_t>& ignored,
                         const DisparityMap& coarse) {
    return place_maps(device, matched,
                      {size.width, size.height, pixel_area(limits.matched), pixel_area(limits.wanted),
                       ignored.view(), limits.lowest, limits.highest, coarse.view(), kNearSearchFactor});
  };
  std::vector<double> settings = context.parameters.values_for(Stage::Limits);
  settings.insert(settings.end(), {views.limits.lowest, views.limits.highest});
  return declare_changed_maps(context, stages::kLimits, settings, place, maps, views.ignored,
                              declare_near_search(context, views));
}

Lazy<Image<float>> declare_margin(const StageContext& context, const ResultMaps& maps) {
  Device& device = context.device;
  if (maps.margin.exists()) {
    const auto finish = [&device](const Image<float>& margin, const DisparityMap& map,
                                  const OutlierMap& classes) {
      return finish_margins(device, margin, map, classes);
    };
    return context.cache.stage(stages::kMargin, {}, finish, maps.margin, maps.disparity, maps.outliers);
  }
  const auto estimate = [&device, &p = context.parameters](const DisparityMap& map,
                                                           const OutlierMap& classes) {
    return estimate_margins(device, margin_estimate(p, map.view(), classes.view()));
  };
  return context.cache.stage(stages::kMargin, {}, estimate, maps.disparity, maps.outliers);
}

}  // namespace

WorkingViews declare_working_views(const StageContext& context, const StereoPair& pair) {
  const WorkLimits limits = work_limits(pair, context.parameters, context.is_transposed);
  const StageContext working{context.cache, context.device,
                             context.cache.keep(working_parameters(context.parameters, limits)),
                             context.whole_moments, context.strip_prior};
  const auto copy = [&device = context.device, &pair] {
    return Views{view_on_device(device, pair, 0), view_on_device(device, pair, 1)};
  };
  const auto stored = context.cache.stage(stages::kUpload, {static_cast<double>(pair.id)}, copy);
  const LevelViews input{declare_equalised(context, stored), declare_masks(context, pair), pair.size()};
  const auto ignored = declare_upload(context, "mask", limits.ignored, limits.mask_id);
  return {limits, working, input, declare_shrunken(context, input, limits.matched, limits.shrink, ignored),
          ignored};
}

ResultMaps declare_result(const StageContext& context, const WorkingViews& views, LevelOutputs& level,
                          const Extras& extras) {
  const WorkLimits& limits = views.limits;
  declare_plain_regions(views.context, views.working.masks, level);
  ResultMaps maps = level.result;

  if (!extras.confidence && !extras.stixels) maps.confidence = empty_stage<Image<float>>();
  if (limits.shrink > 1)
    maps = declare_enlarged(context, maps, views.working, views.input, limits.matched, limits.shrink);
  if (limits.shrink > 1 && maps.margin.exists() && context.parameters.is_on(keys::kRefineDetail))
    maps = declare_detail(context, views, maps);
  if (!extras.margin) maps.margin = empty_stage<Image<float>>();
  if (limits.leave_out_pixels(views.input.size)) maps = declare_placed(context, views, maps);
  // A strip keeps the network's own margins, which are finished once the strips are joined.
  if (extras.margin && context.whole_moments == nullptr) maps.margin = declare_margin(context, maps);
  return maps;
}

MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, const Extras& extras) {
  const WorkingViews views = declare_working_views(context, pair);
  LevelOutputs level = (context.parameters.has_external_matcher() ? declare_external_level : declare_level)(
      views.context, views.working, {extras.confidence, !extras.probes.empty()});
  const ResultMaps result = declare_result(context, views, level, extras);
  return {views, level, result};
}

}  // namespace vergence
