#pragma once

#include <QWidget>

#include "ui/features/compare/comparer.h"
#include "ui/panels/display_bar.h"

namespace vergence {

/// Makes the bar that chooses the mode of comparison, and the score by which a pixel counts as wrong.
void add_compare_controls(DisplayBar& display, Comparer& comparer);

}  // namespace vergence
