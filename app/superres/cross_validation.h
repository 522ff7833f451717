#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "app/superres/clip_choices.h"

namespace vergence {

/// The mean squared error of each patch, in 8-bit levels.
using PatchErrors = std::vector<double>;

/// Rebuilds a few patches without the reference, and measures how well the result predicts it. The reference
/// is the frame to leave out, since its pixels lie in the same places whatever the motion is taken to be.
class CrossValidation {
 public:
  /// Places the patches by the frames and the motion that `frames` has in use.
  CrossValidation(Device& device, Neighbourhood& frames, int scale);

  /// Whether there are enough frames, and they are large enough.
  bool is_possible() const { return mosaic_.count > 0; }

  /// It puts the choice's motion and radius to use in the neighbourhood.
  PatchErrors errors_with(const ClipChoice& choice);

 private:
  const Samples& samples_for(const ClipChoice& choice);

  Device& device_;
  Neighbourhood& frames_;
  int scale_;
  Mosaic mosaic_;
  Image<float> reference_;
  std::vector<float> expected_;  ///< The reference's mosaic, on the host.
  std::optional<std::tuple<MotionModel, size_t, double>> samples_key_;
  Samples samples_;
};

}  // namespace vergence
