#pragma once

#include "app/source/decoding_source.h"

namespace vergence {

/// Reads the first two images in the file's index that are not previews, as left and right.
StoredViews read_mpo(const Path& path);

}  // namespace vergence
