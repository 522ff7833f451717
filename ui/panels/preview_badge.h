#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// Makes the badge that is visible for as long as a preview is shown.
QWidget* make_preview_badge(Workbench& workbench);

}  // namespace vergence
