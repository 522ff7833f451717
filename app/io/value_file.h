#pragma once

#include <opencv2/core/mat.hpp>

#include "app/io/files.h"

namespace vergence {

/// Reads the numbers in a PFM, NPY or image file, whatever they mean. Floats of any depth become 32-bit, with
/// +infinity for all that is not finite. Three equal channels, as from a grey palette, become one.
cv::Mat read_values(const Path& path);

}  // namespace vergence
