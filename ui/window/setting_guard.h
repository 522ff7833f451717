#pragma once

#include "ui/model/workbench.h"
#include "ui/widgets/banner.h"

namespace vergence {

/// When another input opens, takes back what was tuned or outlined for the last one, and offers to keep it.
void keep_settings_from_leaking(Workbench& workbench, Banner& banner);

}  // namespace vergence
