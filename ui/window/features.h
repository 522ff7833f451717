// The parts of the workbench that have a folder of their own. Each adds its widgets to the window, as
// children of it, and returns its rows of the action table.
#pragma once

#include "ui/window/actions.h"

namespace vergence {

Actions add_probing(MainWindow& window);
Actions add_cloud_view(MainWindow& window);
Actions add_tuning(MainWindow& window);
Actions add_comparing(MainWindow& window);
/// After add_comparing, whose snapshots it saves.
Actions add_projects(MainWindow& window);

}  // namespace vergence
