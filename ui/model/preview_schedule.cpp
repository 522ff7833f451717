#include "ui/model/preview_schedule.h"

#include "app/pipeline/preview.h"

namespace vergence {

PreviewSchedule::PreviewSchedule() {
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &PreviewSchedule::full_run_due);
}

void PreviewSchedule::note_full_run(const MatchResult& result) {
  if (std::ranges::all_of(result.stages, &StageTime::cached)) return;  // It says nothing about the speed.
  timed_pair_ = result.pair->id;
  full_ms_ = result.total_ms;
}

int PreviewSchedule::note_move(const StereoPair& pair) {
  if (pair.id != timed_pair_ || full_ms_ <= rule_.above_ms) return 1;
  rest_.start(rule_.rest_ms);
  return PreviewPipeline::reduction_for(full_ms_);
}

}  // namespace vergence
