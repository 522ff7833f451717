// Lets the pictures choose among the readings of a calibration, and between the two orders of the views.
#pragma once

#include "app/camera/calibration.h"
#include "app/rig/correspondences.h"

namespace vergence {

struct Hypothesis {
  CalibrationReading reading{};
  bool exchanges_views = false;  ///< The first picture is the right camera's.
  /// The median epipolar error, if there were correspondences.
  std::optional<double> epipolar_error{};
  /// It is not empty if the pictures leave the metres open, and then says what could not be settled.
  std::string doubt{};

  /// The pictures come neither in the calibration's order nor with the left one first.
  bool is_swapped() const { return exchanges_views && !reading.is_exchanged; }
};

/// Returns the hypothesis that puts the points on their epipolar lines and in front of both cameras. The
/// candidates come likeliest first, and `matches` are those of the raw views.
Hypothesis choose_hypothesis(const std::vector<Hypothesis>& candidates, const Correspondences& matches,
                             cv::Size size);

/// The camera of the views once the reading has been applied, if it gives metres.
std::optional<Geometry> rectified_geometry(const CalibrationReading& reading);

/// Where the matches of the raw views lie once the hypothesis has been applied.
Correspondences rectified(const Correspondences& matches, const Hypothesis& hypothesis);

}  // namespace vergence
