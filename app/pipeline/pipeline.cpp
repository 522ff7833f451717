#include "app/pipeline/pipeline.h"

#include <opencv2/core.hpp>

#include "app/pipeline/inspection.h"
#include "app/pipeline/stixel_stages.h"
#include "app/pipeline/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

template <class T>
Lazy<Image<T>> declare_upload(const StageContext& context, const std::string& name, const cv::Mat_<T>& host) {
  return context.cache.stage(name, {static_cast<double>(next_pair_id())},
                             [&] { return upload(context.device, host); });
}

DisparityRange range_of_map(const cv::Mat1f& disparity, const cv::Mat1b& valid) {
  double least = 0;
  double most = 0;
  cv::minMaxLoc(disparity, &least, &most, nullptr, nullptr, valid);
  const int min = cvFloor(std::clamp<double>(least, -kMaxSide, 0));
  return {min, cvCeil(std::clamp<double>(most, min, kMaxSide)) - min + 1};
}

}  // namespace

SharedResult Pipeline::match(const SharedPair& pair, const Parameters& parameters, const Extras& extras) {
  const StageContext context{cache_, device_, parameters};
  cache_.begin_run();
  const MatchOutputs outputs = declare_match(context, *pair, extras.confidence, !extras.probes.empty());
  std::optional<StixelStages> stixels;
  if (extras.stixels)
    stixels.emplace(context, *pair, parameters.range(), outputs.disparity, outputs.outliers);
  cache_.drop_undeclared();

  MatchResult result;
  result.pair = pair;
  result.parameters = parameters;
  result.disparity = download(*outputs.disparity.get());
  result.outliers = download(*outputs.outliers.get());
  if (extras.confidence) result.confidence = download(outputs.winners.get()->confidence);
  if (stixels) result.stixels = stixels->download();
  result.map_stages = map_stages_of(outputs);
  result.stage_map = map_after(device_, outputs, extras.map_after);
  if (!extras.probes.empty()) result.probes = probe_pixels(context, outputs, extras.probes);
  return finish(std::move(result));
}

SharedResult Pipeline::find_stixels(const SharedPair& pair, const cv::Mat1f& disparity,
                                    const Parameters& parameters) {
  MatchResult result;
  result.pair = pair;
  result.parameters = parameters;
  result.disparity = disparity.clone();
  result.outliers = cv::abs(disparity) <= FLT_MAX;

  const StageContext context{cache_, device_, parameters};
  cache_.begin_run();
  const auto map = declare_upload(context, kUploadStage, result.disparity);
  const auto classes = declare_upload(context, kUploadStage + " holes", result.outliers);
  const StixelStages stixels(context, *pair, range_of_map(disparity, result.outliers), map, classes);
  cache_.drop_undeclared();
  result.stixels = stixels.download();
  return finish(std::move(result));
}

SharedResult Pipeline::finish(MatchResult result) {
  result.stages = cache_.finish_run();
  for (const StageTime& stage : result.stages) {
    if (!stage.name.starts_with(kUploadStage)) result.total_ms += stage.milliseconds;
  }
  result.device = device_.name();
  result.thread = std::this_thread::get_id();
  return std::make_shared<const MatchResult>(std::move(result));
}

Pipeline::Timing Pipeline::time_without_cache(const StereoPair& pair, const Parameters& parameters) {
  cache_.clear_except(kUploadStage);
  cache_.begin_run();
  return time([&] { declare_match({cache_, device_, parameters}, pair).disparity.get(); });
}

Pipeline::Timing Pipeline::time_stixels(const StereoPair& pair, const Parameters& parameters) {
  const StageContext context{cache_, device_, parameters};
  cache_.begin_run();
  const MatchOutputs outputs = declare_match(context, pair);
  cache_.drop_undeclared();  // Before the stixel stages are declared, so that they run anew.
  outputs.disparity.get();
  return time([&] {
    StixelStages(context, pair, parameters.range(), outputs.disparity, outputs.outliers).compute();
  });
}

Pipeline::Timing Pipeline::time(const std::function<void()>& work) {
  Backend& clock = device_.backend();
  clock.mark_time(0);
  work();
  clock.mark_time(1);
  Timing timing{clock.milliseconds_between(0, 1), cache_.finish_run()};
  std::erase_if(timing.stages, [](const StageTime& stage) { return stage.cached; });
  return timing;
}

}  // namespace vergence
