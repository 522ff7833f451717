#include "app/pipeline/pipeline.h"

#include <opencv2/core.hpp>

#include "app/external/user_network.h"
#include "app/pipeline/collect.h"
#include "app/pipeline/stages.h"
#include "app/pipeline/strips.h"
#include "app/pipeline/vertical.h"
#include "app/stages/transfer.h"
#include "app/stixels/stixel_stages.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

DisparityRange range_of_map(const cv::Mat1f& disparity, const cv::Mat1b& valid) {
  double least = 0;
  double most = 0;
  cv::minMaxLoc(disparity, &least, &most, nullptr, nullptr, valid);
  const int min = cvFloor(std::clamp<double>(least, -kMaxSide, 0));
  return {min, cvCeil(std::clamp<double>(most, min, kMaxSide)) - min + 1};
}

std::shared_ptr<const DeviceMaps> uploaded_maps(Device& device, const MatchResult& result) {
  DeviceMaps maps{
      upload(device, result.disparity).shared(), upload(device, result.outliers).shared(), {}, {}};
  if (!result.confidence.empty()) maps.confidence = upload(device, result.confidence).shared();
  if (!result.margin.empty()) maps.margin = upload(device, result.margin).shared();
  return std::make_shared<const DeviceMaps>(std::move(maps));
}

/// SGM holds at least two volumes of bytes, so a pair for which those do not fit need not be tried whole.
bool is_plainly_too_large(const WorkLimits& limits, const Parameters& parameters, const MemoryPool& memory) {
  const size_t least = 2 * static_cast<size_t>(limits.matched.area()) * limits.range.count /
                       (limits.shrink * limits.shrink * limits.shrink);
  return !parameters.has_external_matcher() && matcher_of(parameters).has_volume &&
         least > memory.held_bytes() && !memory.can_hold(least);
}

}  // namespace

SharedResult Pipeline::match(const SharedPair& pair, const Parameters& parameters, const Extras& extras) {
  // Held here, the network stays loaded from frame to frame.
  network_ = parameters.is(choices::kMatcherNetwork) ? UserNetwork::open(parameters, device_) : nullptr;
  const auto match_rows = [&](const SharedPair& views, const Extras& wanted) {
    const StageContext context{
        .cache = cache_, .device = device_, .parameters = parameters, .is_transposed = pair->is_vertical};
    std::optional<MatchResult> whole = match_whole(context, *views, wanted);
    if (!whole && extras.refuses_strips) throw OutOfMemory("The pair does not fit the memory whole.");
    return whole ? std::move(*whole) : match_in_strips(context, *views, wanted);
  };
  // The stixels of strips and of vertical rigs are found afterwards, and weigh the network's confidence too.
  Extras needed = extras;
  needed.confidence = extras.confidence || (extras.stixels && parameters.refines());
  needed.stays_on_device = extras.stays_on_device && !pair->is_vertical;
  needed.keeps_device_maps = extras.keeps_device_maps && !pair->is_vertical;
  MatchResult result =
      pair->is_vertical ? match_columns(*pair, needed, match_rows) : match_rows(pair, needed);
  result.pair = pair;
  result.parameters = parameters;
  result.range = searched_range(*pair, parameters);
  if (network_) result.notices = network_->notices();
  if (extras.stixels && !result.stixels) add_stixels(result);
  if ((extras.stays_on_device || extras.keeps_device_maps) && !result.on_device)
    result.on_device = uploaded_maps(device_, result);
  // The network needs many times the memory of the other methods, which would otherwise stay in the pool.
  const bool refines = parameters.refines();
  if (std::exchange(has_refined_, refines) && !refines) device_.memory().release_idle();
  return finish(std::move(result));
}

std::optional<MatchResult> Pipeline::match_whole(const StageContext& context, const StereoPair& pair,
                                                 const Extras& extras) {
  const Parameters& parameters = context.parameters;
  if (!is_plainly_too_large(work_limits(pair, parameters, context.is_transposed), parameters,
                            device_.memory())) {
    try {
      MatchResult result = collect_match(context, pair, extras);
      if (!extras.stays_on_device) result.stages = cache_.wait_for_times();
      cache_.finish_run();
      return result;
    } catch (const OutOfMemory&) {
      // Strips would change another's map.
      if (parameters.has_external_matcher()) throw;
    }
  }
  clear_cache();
  return std::nullopt;
}

SharedResult Pipeline::find_stixels(const SharedPair& pair, const cv::Mat1f& disparity,
                                    const Parameters& parameters, bool has_views) {
  MatchResult result;
  result.pair = pair;
  result.parameters = parameters;
  result.disparity = disparity.clone();
  result.outliers = cv::abs(disparity) <= FLT_MAX;
  result.range = range_of_map(disparity, result.outliers);
  add_stixels(result, has_views);
  return finish(std::move(result));
}

void Pipeline::add_stixels(MatchResult& result, bool has_views) {
  const StageContext context{cache_, device_, result.parameters};
  cache_.begin_run();
  const std::shared_ptr<const DeviceMaps> maps =
      result.on_device ? result.on_device : uploaded_maps(device_, result);
  const auto declare_map = [&]<class T>(const std::string& name, const Image<T>& map) {
    return cache_.stage(stages::kUpload + name, {static_cast<double>(next_pair_id())},
                        [&map] { return map.shared(); });
  };
  StixelInputs inputs{declare_map(" map", maps->disparity), declare_map(" holes", maps->outliers)};
  if (has_views) inputs.grey = declare_left_grey(context, *result.pair);
  if (result.parameters.refines() && !maps->confidence.empty())
    inputs.confidence = declare_map(" confidence", maps->confidence);
  const StixelStages stixels(context, *result.pair, result.range, inputs);
  cache_.drop_undeclared();
  result.stixels = stixels.download();
  std::ranges::copy(cache_.wait_for_times(), std::back_inserter(result.stages));
  cache_.finish_run();
}

double total_time_of(const std::vector<StageTime>& stages) {
  double total = 0;
  for (const StageTime& stage : stages)
    total += stage.name.starts_with(stages::kUpload) ? 0 : stage.milliseconds;
  return total;
}

SharedResult Pipeline::finish(MatchResult result) {
  result.total_ms = total_time_of(result.stages);
  result.device = device_.name();
  result.thread = std::this_thread::get_id();
  return std::make_shared<const MatchResult>(std::move(result));
}

Pipeline::Timing Pipeline::time_without_cache(const StereoPair& pair, const Parameters& parameters) {
  cache_.clear_except(stages::kUpload);
  cache_.begin_run();
  return time([&] { declare_match({cache_, device_, parameters}, pair).result.disparity.get(); });
}

Pipeline::Timing Pipeline::time_stixels(const StereoPair& pair, const Parameters& parameters) {
  const StageContext context{cache_, device_, parameters};
  cache_.begin_run();
  const StixelInputs inputs =
      declare_stixel_inputs(context, pair, declare_match(context, pair, {.stixels = true}));
  cache_.drop_undeclared();  // The stixel stages are not declared yet, so this makes them run anew.
  inputs.disparity.get();
  inputs.grey.get();
  return time([&] { StixelStages(context, pair, parameters.range(), inputs).compute(); });
}

Pipeline::Timing Pipeline::time(const std::function<void()>& work) {
  Backend& clock = device_.backend();
  clock.mark_time(0);
  work();
  clock.mark_time(1);
  Timing timing{clock.milliseconds_between(0, 1), cache_.wait_for_times()};
  cache_.finish_run();
  std::erase_if(timing.stages, [](const StageTime& stage) { return stage.cached; });
  return timing;
}

}  // namespace vergence
