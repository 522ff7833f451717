#pragma once

#include "app/source/live/live_source.h"
#include "app/source/live/recorder.h"

namespace vergence {

struct RecordJob {
  LiveRequest cameras;
  Path folder;
  size_t frames = SIZE_MAX;
  double seconds = INFINITY;  ///< They count from the first pair.
  double patience = 10;       ///< It ends when no pair has come for this many seconds.
};

/// Records until a limit is reached or `is_stopped` says so. `say` hears of modes, stalls and returns.
/// What was written stays, also if the tally has a failure. Throws Error if the job cannot start.
Recorder::Tally record(const RecordJob& job, const std::function<bool()>& is_stopped,
                       const FindingListener& say);

}  // namespace vergence
