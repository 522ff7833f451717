#pragma once

#include "ui/features/compare/comparer.h"
#include "ui/window/main_window.h"

namespace vergence {

/// Adds the Compare view and the snapshots that it compares with.
Comparer& add_comparing(MainWindow& window);

}  // namespace vergence
