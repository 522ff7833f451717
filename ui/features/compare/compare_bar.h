#pragma once

#include <QWidget>

#include "ui/features/compare/comparer.h"

namespace vergence {

/// Makes the bar that chooses the mode of comparison, and the score by which a pixel counts as wrong.
QWidget* make_compare_bar(Comparer& comparer);

}  // namespace vergence
