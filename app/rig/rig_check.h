#pragma once

#include "app/rig/rig_draft.h"

namespace vergence {

/// Checks the corrected views against each other and against the calibration. It adds the findings, lines up
/// the rows, measures the range, and withholds metres that the pictures contradict.
void check_rig(RigDraft& draft);

Finding stale_finding(double epipolar_error);

}  // namespace vergence
