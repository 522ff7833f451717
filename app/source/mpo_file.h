#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// Reads the first two images in the file's index that are not previews, as left and right.
SharedPair read_mpo(const Path& path);

}  // namespace vergence
