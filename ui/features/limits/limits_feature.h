#pragma once

#include "ui/window/main_window.h"

namespace vergence {

/// Adds the commands that turn an outline on the picture into the crop, or into a part of the mask.
void add_work_limits(MainWindow& window);

}  // namespace vergence
