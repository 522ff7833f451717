#pragma once

#include "ui/features/compare/snapshots.h"
#include "ui/window/main_window.h"

namespace vergence {

/// Adds the Tuning dock, with auto-tune, sweeps and the scores of all frames.
void add_tuning(MainWindow& window, Snapshots& snapshots);

}  // namespace vergence
