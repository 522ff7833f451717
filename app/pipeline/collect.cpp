#include "app/pipeline/collect.h"

#include "app/pipeline/inspection.h"
#include "app/stages/transfer.h"

namespace vergence {

StixelInputs declare_stixel_inputs(const StageContext& context, const StereoPair& pair,
                                   const MatchOutputs& outputs) {
  StixelInputs inputs{outputs.disparity, outputs.outliers, declare_left_grey(context, pair)};
  if (outputs.refined) inputs.confidence = outputs.confidence;
  return inputs;
}

MatchResult collect_match(const StageContext& context, const StereoPair& pair, const Extras& extras) {
  context.cache.begin_run();
  const MatchOutputs outputs = declare_match(context, pair, extras.confidence, !extras.probes.empty());
  std::optional<StixelStages> stixels;
  if (extras.stixels)
    stixels.emplace(context, pair, context.parameters.range(), declare_stixel_inputs(context, pair, outputs));
  context.cache.drop_undeclared();

  // Every stage runs before the first download, which would count as part of the next.
  outputs.disparity.get();
  if (stixels) stixels->compute();
  MatchResult result;
  const auto confidence = (extras.confidence ? outputs.confidence : empty_stage<Image<float>>()).get();
  if (extras.stays_on_device) {
    result.on_device = std::make_shared<const DeviceMaps>(DeviceMaps{
        outputs.disparity.get()->shared(), outputs.outliers.get()->shared(), confidence->shared()});
  } else {
    result.disparity = download(*outputs.disparity.get());
    result.outliers = download(*outputs.outliers.get());
    if (extras.confidence) result.confidence = download(*confidence);
  }
  if (stixels) result.stixels = stixels->download();
  result.map_stages = map_stages_of(outputs);
  result.stage_map = map_after(context.device, outputs, extras.map_after);
  if (!extras.probes.empty()) result.probes = probe_pixels(context, outputs, extras.probes);
  return result;
}

}  // namespace vergence
