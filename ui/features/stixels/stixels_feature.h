#pragma once

#include "ui/window/main_window.h"

namespace vergence {

extern const View kStixelsView;

/// Adds the plots beside the Stixels view, and has a given ground start from the fitted one.
void add_stixels(MainWindow& window);

}  // namespace vergence
