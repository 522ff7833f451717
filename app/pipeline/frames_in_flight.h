// Matches several pairs at once. One pair's kernels do not fill a GPU, and leave it idle during the
// transfers.
#pragma once

#include <memory>

#include "app/pipeline/pipeline.h"

namespace vergence {

/// So many started pairs keep every lane busy while the caller deals with a result.
inline constexpr size_t kFramesInFlight = 4;

/// A match that was started ahead of its turn. Dropping it stops the work.
class StartedMatch;
using SharedStart = std::shared_ptr<StartedMatch>;

/// Each lane is a thread with a device and a pipeline of its own, and so with its own CUDA stream. Lanes open
/// when there is work for them, and give their memory back once they have been idle for a moment.
class FramesInFlight {
 public:
  /// Under a memory limit, or with one thread, nothing is started.
  explicit FramesInFlight(const DeviceOptions& options);
  FramesInFlight(const FramesInFlight&) = delete;
  FramesInFlight& operator=(const FramesInFlight&) = delete;
  ~FramesInFlight();

  /// Any thread may call it. A pair on a device must be complete there. It returns null if the pair is better
  /// matched in its turn.
  SharedStart start(const SharedPair& pair, const Parameters& parameters, const Extras& extras);

 private:
  struct Lanes;
  std::unique_ptr<Lanes> lanes_;
};

/// Waits for the result, whose maps then belong to `device`. It is null if nothing was started with these
/// very arguments, or if that has failed, and then the caller matches the pair itself. Throws Cancelled.
SharedResult take_started(const SharedStart& started, Device& device, const StereoPair& pair,
                          const Parameters& parameters, const Extras& extras);

}  // namespace vergence
