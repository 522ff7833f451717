#include "app/jobs/frame_loop.h"

#include <tbb/parallel_pipeline.h>
#include <numeric>

#include "app/core/failure.h"
#include "app/jobs/safeguards.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {
namespace {

using tbb::filter_mode;

/// A step that passes over frames that have failed, and turns its own failure into the frame's.
tbb::filter<FrameOutcome*, FrameOutcome*> frame_step(filter_mode mode,
                                                     const std::function<void(FrameOutcome&)>& work) {
  return {mode, [work](FrameOutcome* outcome) {
            if (!outcome->failure.empty()) return outcome;
            if (const std::optional<Finding> fault = fault_of([&] { work(*outcome); })) {
              outcome->failure = fault->message;
              outcome->remedies = fault->remedies;
            }
            return outcome;
          }};
}

}  // namespace

void for_each_frame(const FrameLoop& loop) {
  // The frames stay here, because oneTBB never frees what waits between two steps when the loop is cancelled.
  std::vector<FrameOutcome> outcomes(2 * static_cast<size_t>(usable_threads()));
  size_t started = 0;
  const auto start = [&](tbb::flow_control& flow) -> FrameOutcome* {
    if (started == loop.indices.size()) {
      flow.stop();
      return nullptr;
    }
    FrameOutcome& outcome = outcomes[started % outcomes.size()];
    outcome.index = loop.indices[started++];
    return &outcome;
  };
  const auto read = [&](FrameOutcome& outcome) {
    outcome.frame = std::make_shared<const OpenFrame>(
        with_range(loop.input, loop.input->frame(outcome.index), RangePolicy::Fixed));
  };
  // Measuring a range can take longer than matching, so it runs in parallel even where reading cannot.
  const auto choose_range = [&](FrameOutcome& outcome) {
    if (!loop.accepts_faults) refuse_faulty(*outcome.frame, loop.settings);
    OpenFrame frame = with_range(loop.input, *outcome.frame, loop.settings.range_policy);
    if (!loop.accepts_faults) frame = with_range_checked(std::move(frame), loop.settings.parameters);
    if (loop.in_flight != nullptr)
      frame.started = start_match(*loop.in_flight, frame.pair, frame.with_own_range(loop.settings.parameters),
                                  loop.extras);
    outcome.frame = std::make_shared<const OpenFrame>(std::move(frame));
  };
  const auto match = [&](FrameOutcome& outcome) {
    if (loop.match)
      outcome.result = loop.match(*outcome.frame, outcome.frame->with_own_range(loop.settings.parameters));
  };
  const auto finish = [&](FrameOutcome& outcome) {
    if (loop.finish) loop.finish(outcome);
  };
  const auto report = [&](FrameOutcome* outcome) {
    // What is wrong with the network or its settings is wrong with every frame.
    for (const char* setting : {"network", "python", "set"}) {
      if (std::ranges::count(outcome->remedies, setting, &Remedy::setting) > 0)
        throw Error(outcome->failure, outcome->remedies);
    }
    if (loop.report) loop.report(*outcome);
    *outcome = {};
  };

  const filter_mode read_mode =
      loop.input->source()->reads_in_order ? filter_mode::serial_in_order : filter_mode::parallel;
  tbb::parallel_pipeline(outcomes.size(),
                         tbb::make_filter<void, FrameOutcome*>(filter_mode::serial_in_order, start) &
                             frame_step(read_mode, read) & frame_step(filter_mode::parallel, choose_range) &
                             frame_step(filter_mode::serial_in_order, match) &
                             frame_step(filter_mode::parallel, finish) &
                             tbb::make_filter<FrameOutcome*, void>(filter_mode::serial_in_order, report));
}

std::vector<size_t> frames_between(size_t first, size_t last) {
  std::vector<size_t> indices(last + 1 - first);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

}  // namespace vergence
