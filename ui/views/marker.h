#pragma once

#include <QColor>
#include <QLine>
#include <QList>
#include <cmath>

class QPainter;
class QTransform;

namespace vergence {

inline constexpr QColor kTruthColor(30, 180, 90);

/// A pixel of the left view that every pane points out. The right view shows its match.
struct Marker {
  QPoint pixel;
  QColor color;
  QString label{};
  bool is_current = false;
  float disparity = INFINITY;
  float truth = INFINITY;
  QLine searched{};        ///< The part of the right view's row that was searched.
  QList<QLine> outline{};  ///< The outline of its cross region, along the edges of pixels.
};

void paint_marker(QPainter& painter, const Marker& marker, const QTransform& to_widget, bool in_right_view);

void paint_ruler(QPainter& painter, const QLineF& line, const QString& reading);
/// Paints a rectangle in black and white, so that it can be seen on any picture.
void paint_outline(QPainter& painter, const QRectF& area);

/// Paints a text on a dark plate, so that it can be read on any picture.
void paint_tag(QPainter& painter, QPointF top_left, const QString& text, QColor color = Qt::white);

}  // namespace vergence
