#pragma once

#include "ui/features/compare/comparer.h"
#include "ui/model/figure.h"

namespace vergence {

/// A wipe stands in the middle. A flicker becomes a stack of every snapshot of the frame and then the result,
/// in one range of colours and with their scores.
FigureMaker compare_figure(Comparer& comparer);

}  // namespace vergence
