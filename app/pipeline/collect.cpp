#include "app/pipeline/collect.h"

#include "app/pipeline/inspection.h"
#include "app/stages/transfer.h"
#include "gpu/refine/triangulate.h"

namespace vergence {

StixelInputs declare_stixel_inputs(const StageContext& context, const StereoPair& pair,
                                   const MatchOutputs& outputs) {
  StixelInputs inputs{outputs.result.disparity, outputs.result.outliers, declare_left_grey(context, pair)};
  if (context.parameters.refines()) inputs.confidence = outputs.result.confidence;
  return inputs;
}

void collect_maps(const ResultMaps& maps, const Extras& extras, MatchResult& result) {
  const auto confidence = (extras.confidence ? maps.confidence : empty_stage<Image<float>>()).get();
  // Every stage runs before the first download, which would count as part of the next.
  const auto disparity = maps.disparity.get();
  const auto margin = maps.margin.get();
  if (extras.stays_on_device || extras.keeps_device_maps) {
    result.on_device = std::make_shared<const DeviceMaps>(DeviceMaps{
        disparity->shared(), maps.outliers.get()->shared(), confidence->shared(), margin->shared()});
  }
  if (extras.stays_on_device) return;
  const auto outliers = maps.outliers.get();
  result.disparity = start_download(*disparity);
  result.outliers = download(*outliers);
  if (!confidence->empty()) result.confidence = download(*confidence);
  if (!margin->empty()) result.margin = download(*margin);
}

MatchResult collect_match(const StageContext& context, const StereoPair& pair, const Extras& extras) {
  context.cache.begin_run();
  const MatchOutputs outputs = declare_match(context, pair, extras);
  std::optional<StixelStages> stixels;
  if (extras.stixels)
    stixels.emplace(context, pair, outputs.views.limits.range, declare_stixel_inputs(context, pair, outputs));
  context.cache.drop_undeclared();

  outputs.result.disparity.get();
  if (stixels) stixels->compute();
  MatchResult result;
  collect_maps(outputs.result, extras, result);
  if (extras.depth && pair.geometry)
    result.depth = download(
        triangulate_depths(context.device, *outputs.result.disparity.get(), pair.geometry->triangulation()));
  if (stixels) result.stixels = stixels->download();
  const WorkingViews& views = outputs.views;
  result.map_stages = map_stages_of(outputs.level);
  result.stage_map = map_after(context.device, outputs.level, extras.map_after);
  if (!extras.probes.empty())
    result.probes = probe_pixels(views.context, outputs.level, working_pixels(extras.probes, views.limits));
  to_input_pixels(result, views.limits, pair.size(), extras.probes);
  return result;
}

}  // namespace vergence
