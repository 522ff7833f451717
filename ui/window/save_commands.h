// The dialogs behind the File menu's parameter files and exports.
#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

void ask_to_load_parameters(QWidget& window, Workbench& workbench);
void ask_to_save_parameters(QWidget& window, Workbench& workbench);

enum class FaultAnswer { NoFault, ExportAnyway, Cancel };

/// Asks whether to export the pair that is shown, if it has failed the input check.
FaultAnswer ask_about_fault(QWidget& window, Workbench& workbench);

}  // namespace vergence
