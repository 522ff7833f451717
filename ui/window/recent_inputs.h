#pragma once

#include "ui/model/opening.h"

namespace vergence {

/// Keeps the paths, the layout and the calibration files.
void remember_input(const OpenRequest& request);
/// The latest first.
std::vector<OpenRequest> recent_inputs();

/// Such as "scene/im0.png, im1.png".
QString input_title(const std::vector<Path>& paths);

}  // namespace vergence
