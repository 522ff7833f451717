// The one loop over the frames of an input.
#pragma once

#include "app/jobs/open.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

/// What became of one frame.
struct FrameOutcome {
  size_t index = 0;
  SharedFrame frame{};    ///< It is null if the frame could not be read.
  SharedResult result{};  ///< It is null if the frame could not be read or matched.
  std::string failure{};  ///< Why the frame was skipped, as a sentence. It is empty if all went well.
  Remedies remedies{};    ///< Those of the failure.

  /// The failure, after words that say what became of the frame.
  Finding skipped(const std::string& lead) const {
    return {"frame_skipped", lead + failure, Severity::Error, remedies};
  }
};

struct FrameLoop {
  SharedInput input;
  std::vector<size_t> indices;
  Settings settings;

  /// Matches one frame at a time, in order, though not always on the same thread. Without it, the frames are
  /// only read.
  std::function<SharedResult(const OpenFrame&, const Parameters&)> match{};

  /// Optional work on a matched frame, such as writing it. It runs for several frames at once.
  std::function<void(const FrameOutcome&)> finish{};

  /// Hears of every frame, one at a time and in order. Whatever it throws ends the loop.
  std::function<void(const FrameOutcome&)> report{};

  /// Whether to match frames that fail the input check too, as the window does once it has shown the fault.
  bool accepts_faults = false;
  /// With this, frames are started as soon as they have been read, for a `match` that asks for these extras.
  FramesInFlight* in_flight = nullptr;
  Extras extras{};
};

/// Reads, matches and finishes frames, with those steps overlapping. A frame on which one of them fails is
/// reported and skipped. Cancelled ends the loop from any step.
void for_each_frame(const FrameLoop& loop);

/// The indices from `first` to `last`, both included.
std::vector<size_t> frames_between(size_t first, size_t last);

}  // namespace vergence
