#pragma once

#include "gpu/aggregate/arms.h"
#include "gpu/runtime/volume.h"

namespace vergence {

/// Replaces each cost, `passes` times (at least once), by its rounded mean over the cross region: the
/// horizontal arms of the pixels on the vertical arm. Each arm is the shorter of the left image's and,
/// where the match is inside it, the right image's. `Cell` is uint8_t or uint16_t.
template <class Cell>
Volume<Cell> aggregate(Device& device, const Volume<Cell>& volume, const Picture& left_grey,
                       const Picture& right_grey, ArmSettings settings, int passes);

/// The rounded mean over a square of this radius (at least 1), cut one pixel beyond the border.
Volume<uint8_t> box_mean(Device& device, const Volume<uint8_t>& volume, const Picture& grey, int radius);

}  // namespace vergence
