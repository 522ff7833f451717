#include "app/jobs/tune.h"

#include "app/jobs/frame_loop.h"
#include "app/jobs/safeguards.h"

namespace vergence {

std::vector<size_t> spread_frames(const Input& input, size_t most) {
  std::vector<size_t> indices(std::min(most, input.size()));
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = i * input.size() / indices.size();
  return indices;
}

std::vector<TrialScene> read_trial_scenes(const SharedInput& input, const std::vector<size_t>& indices,
                                          const Settings& settings, const FindingListener& say) {
  refuse_faulty_sequence(*input, settings);
  std::vector<TrialScene> scenes;
  const FindingListener say_once = without_repeats(say);
  const auto keep = [&](const FrameOutcome& outcome) {
    if (outcome.failure.empty()) {
      std::ranges::for_each(outcome.frame->all_notices(), say_once);
      return scenes.push_back(
          {*outcome.frame, outcome.frame->with_own_range(settings.parameters).range(), input});
    }
    if (scenes.empty() && outcome.index == indices.back()) throw Error(outcome.failure, outcome.remedies);
    say(outcome.skipped("Left out a frame. "));
  };
  for_each_frame({.input = input, .indices = indices, .settings = settings, .report = keep});
  return scenes;
}

}  // namespace vergence
