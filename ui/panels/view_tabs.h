#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// A tab for each view. Those that the input cannot have are disabled, and say why.
QWidget* make_view_tabs(Workbench& workbench, const ViewList& views);
/// The buttons that choose among the views of the present tab.
QWidget* make_view_choice(Workbench& workbench, const ViewList& views);

}  // namespace vergence
