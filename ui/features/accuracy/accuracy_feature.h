#pragma once

#include "ui/window/main_window.h"

namespace vergence {

/// Adds the Accuracy dock, which measures the region that is outlined in the panes.
void add_accuracy(MainWindow& window);

}  // namespace vergence
