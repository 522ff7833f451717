#include "ui/features/tune/frame_methods.h"

#include "app/core/failure.h"
#include "app/evaluate/evaluation.h"
#include "app/jobs/frame_loop.h"
#include "app/sequence/sequence_pipeline.h"
#include "app/source/map_folder.h"
#include "ui/model/text.h"

#include <deque>

namespace vergence {

std::vector<SharedSnapshot> methods_among(std::vector<SharedSnapshot> snapshots) {
  std::erase_if(snapshots, [](const SharedSnapshot& one) { return !one->parameters && one->folder.empty(); });
  return snapshots;
}

void score_every_frame(Device& device, const Conditions& conditions,
                       const std::vector<SharedSnapshot>& methods,
                       const std::function<void(const FrameScore&)>& report) {
  const SharedInput& input = conditions.frame->input;
  std::vector<MapsByFrame> maps(methods.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    if (!methods[i]->folder.empty()) maps[i] = find_maps(methods[i]->folder, *input->source());
  }
  // The frame in the window may have truth that the user opened.
  const auto truth_of = [&](const OpenFrame& frame) {
    return frame.index == conditions.frame->index ? conditions.frame->truth : frame.truth;
  };

  // Each method keeps its own earlier frames.
  std::deque<SequencePipeline> pipelines;
  for (size_t i = 0; i <= methods.size(); ++i) pipelines.emplace_back(device);
  const auto match_with = [&](size_t method, const OpenFrame& frame, const Parameters& parameters) {
    SharedResult result = pipelines[method].match(input, frame, {parameters, conditions.range_policy});
    pipelines[method].single_frames().clear_cache();
    return result;
  };
  std::vector<std::vector<std::optional<ScoreSheet>>> sheets(input->size());
  const auto match = [&](const OpenFrame& frame, const Parameters& parameters) {
    const SharedTruth truth = truth_of(frame);
    for (size_t i = 0; i < methods.size() && truth; ++i) {
      device.throw_if_cancelled();
      // A method that has no map for this frame keeps an empty entry, by which the frame is named as missing.
      failure_of([&, &sheet = sheets[frame.index].emplace_back()] {
        const std::optional<Parameters>& own = methods[i]->parameters;
        const cv::Mat1f map = own ? match_with(i, frame, frame.with_own_range(*own))->disparity
                                  : read_frame_map(maps[i], frame.name, frame.pair->size());
        sheet = evaluate(map, truth, conditions.holes)->scores;
      });
    }
    device.throw_if_cancelled();
    return match_with(methods.size(), frame, parameters);
  };
  const auto score = [&](const FrameOutcome& outcome) {
    FrameScore frame{outcome.index,
                     to_qt(input->source()->describe(outcome.index).name),
                     {.failure = outcome.failure},
                     std::move(sheets[outcome.index])};
    const SharedTruth truth = outcome.frame ? truth_of(*outcome.frame) : nullptr;
    if (outcome.result) frame.measurement = measure_result(*outcome.result, truth, conditions.holes);
    if (truth || !outcome.frame) frame.sheets.resize(methods.size() + 1);
    if (truth && outcome.result)
      frame.sheets.back() = evaluate(outcome.result->disparity, truth, conditions.holes)->scores;
    report(frame);
  };
  const Settings settings{conditions.parameters, conditions.range_policy};
  for_each_frame({.input = input,
                  .indices = frames_between(0, input->size() - 1),
                  .settings = settings,
                  .match = match,
                  .report = score,
                  .accepts_faults = true});
}

}  // namespace vergence
