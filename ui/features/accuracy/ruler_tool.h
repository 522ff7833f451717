#pragma once

#include "ui/window/main_window.h"

namespace vergence {

/// Adds a ruler that is dragged on the picture, and a plot of the depth along it.
void add_ruler_tool(MainWindow& window);

}  // namespace vergence
