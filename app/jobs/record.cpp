#include "app/jobs/record.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/source/address.h"

namespace vergence {
namespace {

void say_what_changed(const RecordJob& job, const LiveSource::State& before, const LiveSource::State& state,
                      const FindingListener& say) {
  for (size_t side = 0; side < job.cameras.addresses.size(); ++side) {
    if (state.modes[side] != before.modes[side])
      say({"camera_mode",
           fmt::format("'{}' gives {}.", public_address(job.cameras.addresses[side]), state.modes[side])});
  }
  if (before.pairs > 0 && state.trouble.empty() != before.trouble.empty())
    say(state.trouble.empty() ? Finding{"stream_resumed", "The pictures come again."}
                              : Finding{"stream_stalled", state.trouble, Severity::Warning, state.remedies});
}

}  // namespace

Recorder::Tally record(const RecordJob& job, const std::function<bool()>& is_stopped,
                       const FindingListener& say) {
  using Clock = std::chrono::steady_clock;
  const auto seconds_since = [](Clock::time_point time) {
    return std::chrono::duration<double>(Clock::now() - time).count();
  };
  Recorder recorder(job.folder, job.frames);
  LiveSource cameras(job.cameras, [&recorder](const LivePair& pair) { recorder.add(pair); });

  LiveSource::State state;
  Clock::time_point first_pair = Clock::now();
  Clock::time_point last_pair = first_pair;
  const auto is_complete = [&] {
    const Recorder::Tally tally = recorder.tally();
    return is_stopped() || tally.frames == job.frames || !tally.failure.empty() ||
           (state.pairs > 0 && seconds_since(first_pair) >= job.seconds);
  };
  while (!is_complete() && seconds_since(last_pair) < job.patience) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const LiveSource::State before = std::exchange(state, cameras.state());
    if (before.pairs == 0) first_pair = Clock::now();
    if (state.pairs != before.pairs) last_pair = Clock::now();
    say_what_changed(job, before, state, say);
  }

  // Without a limit, the end of the stream is the end of the recording.
  const bool has_limit = job.frames != SIZE_MAX || std::isfinite(job.seconds);
  const bool timed_out_in_silence = seconds_since(first_pair) >= job.seconds && !state.trouble.empty() &&
                                    seconds_since(last_pair) > std::min(1.0, job.seconds / 4);
  const bool falls_short = state.pairs == 0 || (has_limit && !is_complete()) || timed_out_in_silence;
  Recorder::Tally tally = recorder.finish();
  if (falls_short && tally.failure.empty()) {
    tally.failure =
        state.trouble.empty() ? fmt::format("No pairs come from '{}'.", cameras.layout) : state.trouble;
    tally.remedies = state.remedies;
  }
  return tally;
}

}  // namespace vergence
