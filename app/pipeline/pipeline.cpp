#include "app/pipeline/pipeline.h"

#include "app/pipeline/stages.h"

namespace vergence {
namespace {

template <class T>
cv::Mat_<T> download(const Image<T>& image) {
  cv::Mat_<T> host(image.height(), image.width());
  image.download(host[0]);
  return host;
}

}  // namespace

SharedResult Pipeline::match(const SharedPair& pair, const Parameters& parameters, bool with_confidence) {
  cache_.begin_run();
  const MatchOutputs outputs = declare_match({cache_, device_, parameters}, *pair, with_confidence);
  cache_.drop_undeclared();

  auto result = std::make_shared<MatchResult>();
  result->disparity = download(*outputs.disparity.get());
  result->outliers = download(*outputs.outliers.get());
  if (with_confidence) result->confidence = download(outputs.winners.get()->confidence);
  result->stages = cache_.finish_run();
  for (const StageTime& stage : result->stages) {
    if (stage.name != kUploadStage) result->total_ms += stage.milliseconds;
  }
  result->pair = pair;
  result->parameters = parameters;
  result->device = device_.name();
  result->thread = std::this_thread::get_id();
  return result;
}

Pipeline::Timing Pipeline::time_without_cache(const StereoPair& pair, const Parameters& parameters) {
  cache_.clear_except(kUploadStage);
  Backend& clock = device_.backend();
  clock.mark_time(0);
  cache_.begin_run();
  declare_match({cache_, device_, parameters}, pair).disparity.get();
  clock.mark_time(1);
  Timing timing{clock.milliseconds_between(0, 1), cache_.finish_run()};
  std::erase_if(timing.stages, [](const StageTime& stage) { return stage.cached; });
  return timing;
}

}  // namespace vergence
