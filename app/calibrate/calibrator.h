// From pairs that show a board to a rig: which pairs to trust, and which lens model.
#pragma once

#include "app/calibrate/board_pairs.h"
#include "app/calibrate/rig_fit.h"
#include "app/core/finding.h"

namespace vergence {

struct RigCalibration {
  RigFit fit;
  BoardPairs boards;
  double row_error_px;  ///< The RMS over the corners, each under a fit that left its pair out.
  /// Whether the first view is the right or the lower camera's. The rig and the boards have the true order.
  bool views_are_swapped;
  /// How many frames later the right view shows what the left one does. The boards are corrected for that.
  double lag_frames = 0;
  Findings notices{};

  double baseline_m() const;
  /// A few sentences with the model, the baseline and the errors.
  std::string summary() const;
};

/// Without a `kind`, it takes the simplest lens model that predicts left-out pairs about as well as any.
/// Throws Error, with what to do, if the poses cannot give a calibration that is to be trusted.
RigCalibration calibrate_rig(const BoardPairs& found, std::optional<LensKind> kind);

}  // namespace vergence
