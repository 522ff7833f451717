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
  if (result.parameters.refines())
    network_ms_per_pixel_ = std::max(network_ms_per_pixel_, full_ms_ / result.pair->size().area());
}

int PreviewSchedule::first_look(const SharedPair& pair, const Parameters& parameters,
                                const SharedResult& last) const {
  constexpr double kFirstLookPixels = 40'000;
  // A wait is felt only when it is a few times as long as a slider may lag.
  const bool is_quick =
      network_ms_per_pixel_ > 0 && network_ms_per_pixel_ * pair->size().area() < 3 * rule_.above_ms;
  const auto is_unchanged = [&](const Parameter& parameter) {
    return parameter.stage >= Stage::DropDoubtful || parameters.agrees_on(parameter, last->parameters);
  };
  if (!parameters.refines() || is_quick ||
      (last && last->pair == pair && std::ranges::all_of(parameter_table(), is_unchanged)))
    return 1;
  const int reduction = cvRound(std::sqrt(pair->size().area() / kFirstLookPixels));
  return reduction > parameters.integer(keys::kWorkShrink) ? reduction : 1;
}

int PreviewSchedule::note_move(const StereoPair& pair) {
  if (pair.id != timed_pair_ || full_ms_ <= rule_.above_ms) return 1;
  rest_.start(rule_.rest_ms);
  return PreviewPipeline::reduction_for(full_ms_);
}

}  // namespace vergence
