// From pairs that show a board to a rig: which pairs to trust, and which lens model.
#pragma once

#include "app/calibrate/rig_fit.h"

namespace vergence {

/// One pair that was searched for the board, and what became of it.
struct BoardPair {
  std::string name;
  Sighting sighting{};
  cv::Size image{};
  GreyViews previews{};    ///< Small copies of the views.
  std::string left_out{};  ///< Why the calibration does not use it, as a clause.
  double error_px = NAN;   ///< Its error under the calibration, once there is one.
};

struct BoardPairs {
  cv::Size image;
  std::vector<BoardPair> pairs;

  /// The sightings of the pairs that are not left out.
  std::vector<Sighting> sightings() const;
};

struct RigCalibration {
  RigFit fit;
  BoardPairs boards;
  double row_error_px;  ///< The RMS over the corners, each under a fit that left its pair out.
  /// Whether the first view is the right or the lower camera's. The rig and the boards have the true order.
  bool views_are_swapped;
  std::vector<std::string> notices{};

  double baseline_m() const;
  /// A few sentences with the model, the baseline and the errors.
  std::string summary() const;
};

/// Without a `kind`, it takes the simplest lens model that predicts left-out pairs about as well as any.
/// Throws Error, with what to do, if the poses cannot give a calibration that is to be trusted.
RigCalibration calibrate_rig(BoardPairs boards, std::optional<LensKind> kind);

}  // namespace vergence
