#pragma once

#include "app/io/ground_truth.h"
#include "app/pipeline/frames_in_flight.h"
#include "app/rig/rig.h"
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

/// A pair that is ready to match.
struct Frame {
  size_t index = 0;
  std::string name;
  SharedPair pair;
  SharedTruth truth;   ///< It is null if there is none.
  SharedRig rig{};     ///< How the views were corrected, and what is wrong with them.
  Findings notices{};  ///< Those of the frame alone.
  std::optional<RangeEstimate> measured_range{};  ///< It is there if the check measured it on the way.
  std::optional<double> time_s{};                 ///< When it was taken, on its source's clock.
  SharedStart started{};  ///< It is there if the pair is being matched ahead of its turn.
};

/// Throws Error unless the source has this frame.
void check_frame_index(const Source& source, size_t index);

/// Turns a source's pairs into frames: corrected, rectified, and with their geometry and truth. It is cheap
/// to make. Any thread may use it, and several at once; a frame never depends on which were read before.
class Input {
 public:
  /// A typed focal length that names no size holds for that of the frame `first`, or of the next readable
  /// one.
  Input(SharedSource source, InputOptions options, size_t first = 0);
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

  /// The rig that the pair shares with the other frames of its sequence, or null if it stands alone.
  SharedRig shared_rig(const SharedPair& stored, const FrameInfo& info) const;
  cv::Size first_size(const StereoPair& stored, const FrameInfo& info) const;
  SharedRig estimate_rig(const SharedPair& stored, const FrameInfo& info) const;
  SharedRig estimate_rig_from_samples(const StereoPair& like, const FrameInfo& info) const;

  /// The range that the frames of a sequence share. It is empty if none of those that were tried can be
  /// measured.
  std::optional<DisparityRange> shared_range() const;
  RangeEstimate live_range(const StereoPair& pair) const;

  SharedSource source_;
  InputOptions options_;
  size_t first_;
  std::unique_ptr<Memo> memo_;
};

using SharedInput = std::shared_ptr<const Input>;

}  // namespace vergence
