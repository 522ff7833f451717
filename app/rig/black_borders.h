#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// Marks as invalid the black border that another program's rectification left around a view. Says whether
/// there was one.
bool mark_black_border(HostPicture& view);

}  // namespace vergence
