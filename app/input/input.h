#pragma once

#include "app/check/input_check.h"
#include "app/io/ground_truth.h"
#include "app/source/source.h"

namespace vergence {

struct InputOptions {
  CameraOptions camera{};
  Corrections corrections{};
  TruthFiles truth{};  ///< These replace any truth that lies beside the pair.
};

/// Where a frame's disparity range comes from.
enum class RangePolicy {
  Fixed,      ///< The range in the parameters stays.
  Default,    ///< The data set's range is used if it has one, or else the measured one.
  Automatic,  ///< The range is measured, whatever the data set says.
};

struct Rig;

/// A pair that is ready to match.
struct Frame {
  size_t index = 0;
  std::string name;
  SharedPair pair;
  SharedTruth truth;                          ///< It is null if there is none.
  std::optional<DisparityRange> given_range;  ///< This is the range that the data set states.
  bool has_rig = false;                       ///< Whether there is a calibration to rectify with.
  std::string
      rectification;  ///< Whether it was rectified and why, as a sentence; empty if there was no choice.
  std::vector<std::string> notices;  ///< They tell, for example, of a calibration that cannot be used.
  std::optional<PairFault> fault{};  ///< This is what the input check found and could not mend.
  std::optional<RangeEstimate> measured_range{};  ///< It is there if the check measured it on the way.
  std::shared_ptr<const Rig> rig{};               ///< How the views were corrected.
};

/// Turns a source's pairs into frames: corrected, rectified, and with their geometry and truth. It is cheap
/// to make. Any thread may use it, and several at once; a frame never depends on which were read before.
class Input {
 public:
  Input(SharedSource source, InputOptions options);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  const SharedSource& source() const { return source_; }
  const InputOptions& options() const { return options_; }
  size_t size() const { return source_->size(); }

  /// Throws Error if the frame, or a calibration or truth that was given, cannot be used.
  Frame frame(size_t index) const;

  /// The range to match this frame with. It is empty where the range in the parameters stays.
  std::optional<RangeEstimate> range_for(const Frame& frame, RangePolicy policy) const;

 private:
  struct Memo;

  /// The range that the frames of a sequence share. It is empty if none of those that were tried can be
  /// measured.
  std::optional<DisparityRange> shared_range() const;

  SharedSource source_;
  InputOptions options_;
  std::unique_ptr<Memo> memo_;
};

using SharedInput = std::shared_ptr<const Input>;

}  // namespace vergence
