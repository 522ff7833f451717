#pragma once

#include "ui/window/main_window.h"

namespace vergence {

/// Adds the Probe and Stages docks, and the markers on the panes.
void add_probing(MainWindow& window);

}  // namespace vergence
