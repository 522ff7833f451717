#pragma once

#include "ui/model/opening.h"

namespace vergence {

/// Adds an input to the recent ones, with its paths, its layout and its calibration files.
void remember_input(const OpenRequest& request);
/// Returns the recent inputs, with the latest first.
std::vector<OpenRequest> recent_inputs();

/// Returns a short name for an input, such as "scene/im0.png, im1.png".
QString input_title(const std::vector<Path>& paths);

}  // namespace vergence
