#pragma once

#include "ui/features/compare/comparer.h"
#include "ui/window/export_dialog.h"

namespace vergence {

/// The export of a figure with a row for each scene: its input and truth, and each method's map and error.
ExportEntry scene_grid_export(Comparer& comparer);

}  // namespace vergence
