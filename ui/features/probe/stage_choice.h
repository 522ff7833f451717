// These functions choose the stage whose map is shown.
#pragma once

#include "ui/model/workbench.h"

namespace vergence {

/// Shows the map after that stage, in the Disparity view if the present view cannot. An empty name means the
/// final map.
void show_stage(Workbench& workbench, const std::string& stage);

/// Returns the stage that lies `steps` after the one shown, or before it if negative, or nothing if there is
/// none.
std::string stage_beside(const Workbench& workbench, int steps);

/// Says which stage's map is shown, and leads back to the final one. It is hidden while that is shown.
QWidget* make_stage_badge(Workbench& workbench);

}  // namespace vergence
