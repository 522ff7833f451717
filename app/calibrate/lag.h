// A camera that lags sees a moving board somewhere else, which a calibration would take for geometry.
#pragma once

#include "app/calibrate/board_pairs.h"
#include "app/calibrate/rig_fit.h"

namespace vergence {

/// By how many frames the second view shows the board later than the first. It is 0 unless a time offset
/// makes the views agree clearly better.
double estimate_lag(const BoardPairs& boards, const Lenses& lenses);

/// Gives each first view the second view's corners of the same moment, interpolated between frames. Pairs for
/// which that moment was not filmed are left out.
BoardPairs without_lag(const BoardPairs& boards, double lag_frames);

}  // namespace vergence
