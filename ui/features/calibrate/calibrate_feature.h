#pragma once

#include "ui/window/main_window.h"

namespace vergence {

/// Adds the Calibrate dialog.
void add_calibrating(MainWindow& window);

}  // namespace vergence
