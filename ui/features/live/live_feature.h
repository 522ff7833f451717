#pragma once

#include "ui/features/live/live_model.h"
#include "ui/window/main_window.h"

namespace vergence {

/// Adds the menu of live cameras, and their strip under the images.
LiveModel& add_live_cameras(MainWindow& window);

}  // namespace vergence
