#pragma once

#include "ui/model/workbench.h"

class QWidget;

namespace vergence {

/// Dims what lies under it while the result is stale.
QWidget* make_stale_veil(Workbench& workbench);

}  // namespace vergence
