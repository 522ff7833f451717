#pragma once

#include "app/input/input.h"
#include "app/sequence/history.h"

namespace vergence {

/// A Pipeline that also gives what needs earlier frames: the steady map, the camera's motion, flicker and
/// obstacles. It reads and matches those frames itself, unless they were the last to come.
class SequencePipeline {
 public:
  struct Request {
    const Parameters& parameters;  ///< They have the present frame's range.
    RangePolicy range_policy;      ///< It says how the earlier frames get theirs.
    Extras extras{};
    /// Gets the finished maps if the rest has to wait for earlier frames, and says whether to go on. If not,
    /// the result is null.
    std::function<bool(const SharedResult&)> on_delay{};
  };

  explicit SequencePipeline(Device& device) : device_(device), pipeline_(device), history_(device) {}

  /// Throws Error or Cancelled, and can be used again afterwards.
  SharedResult match(const SharedInput& input, const Frame& frame, const Request& request);
  /// Takes the pair for the one that follows the last, as a camera's is. With `replaces_last`, or if it is
  /// that very pair, it takes the last one's place.
  SharedResult match_next(const Moment& moment, const Request& request, bool replaces_last = false);
  /// The same result with the confidence, the margins or the stixels that it was made without.
  SharedResult complete(const MatchResult& result, const Extras& extras);
  /// The next frame has none before it.
  void restart();

  Pipeline& single_frames() { return pipeline_; }

 private:
  SharedResult match_moment(size_t number, const Moment& moment, const History::Fetch& fetch,
                            const Request& request);
  SharedResult match_single(const Moment& moment, const Parameters& parameters, const Extras& extras);
  void put_steady_map(MatchResult& result, const DisparityMap& steady, const Extras& extras);
  void add_steady_map(MatchResult& result, const Extras& extras);
  void add_facts(MatchResult& result, const Extras& extras);
  /// Adds a stage to the result's times.
  void timed(MatchResult& result, const std::string& stage, const std::function<void()>& work);

  Device& device_;
  Pipeline pipeline_;
  History history_;
  std::weak_ptr<const Input> input_;
  size_t count_ = 0;  ///< The pairs that match_next has had.
  Moment last_{};
};

/// Starts on the part of SequencePipeline's work that needs no other frame. What it returns goes with the
/// frame.
SharedStart start_match(FramesInFlight& in_flight, const SharedPair& pair, const Parameters& parameters,
                        const Extras& extras);

}  // namespace vergence
