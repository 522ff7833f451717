#include "app/jobs/record.h"

#include <fmt/format.h>

namespace vergence {

Recorder::Tally record(const RecordJob& job, const std::function<bool()>& is_stopped,
                       const FindingListener& say) {
  using Clock = std::chrono::steady_clock;
  const auto seconds_since = [](Clock::time_point time) {
    return std::chrono::duration<double>(Clock::now() - time).count();
  };
  Recorder recorder(job.folder, job.frames);
  LiveSource cameras(job.cameras, [&recorder](const StoredViews& views) { recorder.add(views); });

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
    if (before.pairs > 0 && state.trouble.empty() != before.trouble.empty())
      say(state.trouble.empty() ? Finding{"stream_resumed", "The pictures come again."}
                                : Finding{"stream_stalled", state.trouble, Severity::Warning});
  }

  // Without a limit, the end of the stream is the end of the recording.
  const bool has_limit = job.frames != SIZE_MAX || std::isfinite(job.seconds);
  const bool falls_short = state.pairs == 0 || (has_limit && !is_complete());
  Recorder::Tally tally = recorder.finish();
  tally.dropped += state.lost;
  if (falls_short && tally.failure.empty())
    tally.failure =
        state.trouble.empty() ? fmt::format("No pairs come from '{}'.", cameras.layout) : state.trouble;
  return tally;
}

}  // namespace vergence
