#pragma once

#include "ui/features/superres/superres_model.h"
#include "ui/window/main_window.h"

namespace vergence {

extern const View kSuperresView;

/// Adds the Super-resolution view, with its energy plot, its tools and its exports.
SuperresModel& add_superres(MainWindow& window);

}  // namespace vergence
