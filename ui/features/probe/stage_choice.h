// Which stage's map is shown.
#pragma once

#include "ui/model/workbench.h"

namespace vergence {

/// Turns to the Disparity view if the present one cannot show it. The last stage, or none, is the final map.
void show_stage(Workbench& workbench, const std::string& stage);

/// The stage that many after the one shown, which may be negative; empty if there is none.
std::string stage_beside(const Workbench& workbench, int steps);

/// Says which stage's map is shown, and leads back to the final one. It is hidden while that is shown.
QWidget* make_stage_badge(Workbench& workbench);

}  // namespace vergence
