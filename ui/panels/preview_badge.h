#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// Says so for as long as a preview is shown.
QWidget* make_preview_badge(Workbench& workbench);

}  // namespace vergence
