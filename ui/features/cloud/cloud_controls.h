#pragma once

#include "ui/features/cloud/cloud_pane.h"
#include "ui/panels/display_bar.h"

namespace vergence {

/// Adds the 3D view's own controls to the bar above the picture.
void add_cloud_controls(DisplayBar& bar, const View& view, Workbench& workbench, CloudPane& pane);

}  // namespace vergence
