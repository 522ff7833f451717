// The dialogs behind the File menu's parameter files and exports.
#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

void ask_to_load_parameters(QWidget& window, Workbench& workbench);
void ask_to_save_parameters(QWidget& window, Workbench& workbench);
void ask_to_export(QWidget& window, Workbench& workbench, const ExportKind& kind);

}  // namespace vergence
