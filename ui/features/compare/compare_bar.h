#pragma once

#include <QWidget>

#include "ui/features/compare/comparer.h"

namespace vergence {

/// The choice of the mode, and of the score by which a pixel is wrong.
QWidget* make_compare_bar(Comparer& comparer);

}  // namespace vergence
