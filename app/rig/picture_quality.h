// What makes a map poor without making it wrong.
#pragma once

#include "app/rig/correspondences.h"
#include "app/rig/grey_view.h"

namespace vergence {

/// Whether nearly all of the view lacks texture.
bool is_plain(const GreyView& view);

/// Looks for unequal exposure and for a lack of texture. `scene` may be empty.
Findings judge_pictures(const StereoPair& pair, const Correspondences& scene);

}  // namespace vergence
