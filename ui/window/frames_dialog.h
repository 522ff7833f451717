#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// Each asks which frames, what of them and where to, and starts the export.
void ask_to_export_frames(QWidget& window, Workbench& workbench);
void ask_to_export_video(QWidget& window, Workbench& workbench);
void ask_to_export_superres_frames(QWidget& window, Workbench& workbench);

}  // namespace vergence
