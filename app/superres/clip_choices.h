// The search for the values of super-resolution's automatic parameters.
#pragma once

#include <optional>

#include "app/superres/neighbourhood.h"

namespace vergence {

/// It starts at the standard values, which suit most clips.
struct ClipChoice {
  MotionModel motion = MotionModel::Flow;
  size_t radius = kStandardRadius;
  double tolerance = 4;
  double psf_sigma = 0.38;
  double lambda = 0.1;

  bool operator==(const ClipChoice&) const = default;
};

/// What a search must take as it is. The blur and the smoothness are not among it, so that their sliders
/// start no new search and move no other slider.
struct GivenChoices {
  int scale = 2;
  std::optional<MotionModel> motion{};
  std::optional<size_t> radius{};
  std::optional<double> tolerance{};

  bool operator==(const GivenChoices&) const = default;
};

/// The standard values, and those that are given.
ClipChoice standard_choice(const GivenChoices& given);

/// Leaves the standard choice, one parameter at a time, wherever another value predicts the reference
/// better from the other frames, allowing for the trial's biases. `frames` is left with any of the motions
/// and radii that were tried.
ClipChoice choose_by_validation(Device& device, Neighbourhood& frames, const GivenChoices& given);

}  // namespace vergence
