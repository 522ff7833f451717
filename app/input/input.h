#pragma once

#include "app/check/input_check.h"
#include "app/io/ground_truth.h"
#include "app/source/source.h"

namespace vergence {

struct CameraOptions {
  std::vector<Path> calibration{};  ///< In place of what the layout has.
  std::optional<double> metres_per_unit{};
  std::optional<double> focal_px{};  ///< With the baseline, in place of any calibration.
  std::optional<double> baseline_m{};
};

struct InputOptions {
  CameraOptions camera{};
  Corrections corrections{};
  TruthFiles truth{};  ///< In place of what lies beside the pair.
};

/// A pair that is ready to match.
struct Frame {
  size_t index = 0;
  std::string name;
  SharedPair pair;
  SharedTruth truth;                          ///< May be null.
  std::optional<DisparityRange> given_range;  ///< The data set's own.
  bool has_rig = false;                       ///< Whether there is a calibration to rectify with.
  std::string
      rectification;  ///< Whether it was rectified and why, as a sentence; empty if there was no choice.
  std::vector<std::string> notices;  ///< Such as a calibration or truth that was found but is unusable.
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

  /// The range for `--disparities auto`: the frame's, or one for a whole sequence.
  RangeEstimate automatic_range(const Frame& frame) const;
  /// The data set's range, or else the automatic one.
  RangeEstimate default_range(const Frame& frame) const;

 private:
  struct Memo;

  SharedSource source_;
  InputOptions options_;
  std::unique_ptr<Memo> memo_;
};

using SharedInput = std::shared_ptr<const Input>;

}  // namespace vergence
