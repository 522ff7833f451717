// Matches the frames that a program brings in its own memory.
#pragma once

#include "app/jobs/open.h"
#include "app/pipeline/pipeline.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {

/// Estimating a rig takes far longer than matching. So where the range is fixed, the pairs are taken for the
/// frames of one camera, as those of live input are.
class RigMatcher {
 public:
  struct Request {
    SharedPair stored;  ///< The views may lie on the pipeline's device.
    Settings settings;
    InputOptions options;
    Extras extras{};
    std::optional<double> time_s{};
  };
  /// A pair that waits for its turn.
  struct Submitted {
    Request request;
    OpenFrame frame;
    size_t rig_changes = 0;
  };

  RigMatcher(Device& device, SequencePipeline& pipeline) : device_(device), pipeline_(pipeline) {}

  /// Throws Error.
  SharedResult match(Request request) { return receive(submit(std::move(request), nullptr)); }

  /// The two halves of match. Pairs are received in the order in which they were submitted, and give the same
  /// results.
  Submitted submit(Request request, FramesInFlight* in_flight);
  SharedResult receive(Submitted submitted);

  /// Gives the pair as it would be matched.
  OpenFrame prepare(const SharedPair& stored, const Settings& settings, const InputOptions& options);

  /// Has the rig estimated anew from the next pair. Call it when the options change.
  void forget_rig() { input_.reset(); }

  /// Has a typed focal length hold for the size of the next pair. Call it when one is typed anew.
  void forget_size() { first_camera_ = {}; }

  /// The rig of the last pair that was not refused.
  const SharedRig& rig() const { return rig_; }

  /// What there is to say about the last pair.
  const Findings& notices() const { return notices_; }

 private:
  SharedResult match_frame(const OpenFrame& frame, const Request& request, bool is_again);

  Device& device_;
  SequencePipeline& pipeline_;
  std::shared_ptr<PairInMemory> source_;
  SharedInput input_;
  SharedRig rig_;
  CameraOptions first_camera_;  ///< The last pair's, with the size that its focal length first met.
  SharedRig watched_rig_;
  size_t rig_changes_ = 0;         ///< So often the maps have shown that the rig is no longer the same.
  double consistent_share_ = 0;    ///< That of the pair which the watched rig was estimated from.
  double share_within_range_ = 0;  ///< The consistent share that is usual since the range was last checked.
  bool was_outgrown_ = false;
  Findings notices_;
};

}  // namespace vergence
