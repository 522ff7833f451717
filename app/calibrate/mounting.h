// Whether both cameras' pictures are the same way up.
#pragma once

#include "app/calibrate/rig_fit.h"

namespace vergence {

/// Throws Error if one camera's pictures are upside down, on their side or mirrored against the other's.
void check_mounting(const Lenses& lenses, const std::vector<BoardObservation>& observations);

}  // namespace vergence
