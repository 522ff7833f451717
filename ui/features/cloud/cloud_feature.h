#pragma once

#include "ui/window/main_window.h"

namespace vergence {

extern const View kCloudView;

/// Adds the page of the 3D view.
void add_cloud_view(MainWindow& window);

}  // namespace vergence
