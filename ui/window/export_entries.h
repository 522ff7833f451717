#pragma once

#include "ui/window/export_dialog.h"

namespace vergence {

/// The Export dialog's lines as the window now stands: the table of exports, those that features have added,
/// and the picture of the view.
std::vector<ExportEntry> export_entries(MainWindow& window);

}  // namespace vergence
