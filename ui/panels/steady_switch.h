#pragma once

#include "ui/model/workbench.h"

class QWidget;

namespace vergence {

/// Turns the temporal filter on and off, and says how much the map flickers.
QWidget* make_steady_switch(Workbench& workbench, const QString& name);

}  // namespace vergence
