#pragma once

#include <QPainter>
#include <QPalette>

#include "ui/model/presentation.h"

namespace vergence {

int pane_header_height(const QFontMetrics& metrics);

/// Paints the layer's title on the left, and its colour bar or legend on the right.
void paint_pane_header(QPainter& painter, const QRect& area, const Layer& layer, const QPalette& palette);

}  // namespace vergence
