#include "ui/views/marker.h"

#include <QPainter>

namespace vergence {
namespace {

/// With a dark edge, since a disparity map has every colour.
void stroke_edged(QPainter& painter, QColor color, double width, const std::function<void()>& draw) {
  painter.setPen(QPen(QColor(0, 0, 0, 200), width + 2));
  draw();
  painter.setPen(QPen(color, width));
  draw();
}

}  // namespace

void paint_marker(QPainter& painter, const Marker& marker, const QTransform& to_widget, bool in_right_view) {
  const auto middle_of = [&](QPointF pixel) { return to_widget.map(pixel + QPointF(0.5, 0.5)); };
  const double radius = std::max(6.0, 0.8 * to_widget.m11());
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  if (marker.is_current && in_right_view) {
    stroke_edged(painter, marker.color, 1,
                 [&] { painter.drawLine(middle_of(marker.searched.p1()), middle_of(marker.searched.p2())); });
    if (std::isfinite(marker.truth)) {
      const QPointF place = middle_of(marker.pixel - QPointF(marker.truth, 0));
      const QPointF reach(0, radius + 5);
      stroke_edged(painter, kTruthColor, 2, [&] { painter.drawLine(place - reach, place + reach); });
    }
  } else if (marker.is_current && to_widget.m11() >= 3) {
    painter.setPen(QPen(marker.color, 1.5));
    for (const QLine& edge : marker.outline) painter.drawLine(to_widget.map(QLineF(edge)));
  }
  if (!in_right_view || std::isfinite(marker.disparity)) {
    const QPointF place = middle_of(marker.pixel - QPointF(in_right_view ? marker.disparity : 0, 0));
    stroke_edged(painter, marker.color, 2, [&] {
      painter.drawEllipse(place, radius, radius);
      if (!marker.is_current || in_right_view) return;
      for (const QPointF way : {QPointF(1, 0), {-1, 0}, {0, 1}, {0, -1}})
        painter.drawLine(place + way * (radius + 2), place + way * (radius + 6));
    });
    if (!marker.label.isEmpty())
      paint_tag(painter, place + QPointF(radius, radius), marker.label, marker.color);
  }
  painter.restore();
}

void paint_ruler(QPainter& painter, const QLineF& line, const QString& reading) {
  const QColor yellow(255, 210, 60);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  for (const QPen& pen : {QPen(Qt::black, 4), QPen(yellow, 2)}) {
    painter.setPen(pen);
    painter.drawLine(line);
    for (const QPointF end : {line.p1(), line.p2()}) painter.drawEllipse(end, 4, 4);
  }
  painter.restore();
  if (!reading.isEmpty()) paint_tag(painter, line.center() + QPointF(8, 8), reading, yellow);
}

void paint_outline(QPainter& painter, const QRectF& area) {
  painter.setPen(Qt::black);
  painter.drawRect(area);
  painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
  painter.drawRect(area);
}

void paint_tag(QPainter& painter, QPointF top_left, const QString& text, QColor color) {
  const QRectF plate(top_left, painter.fontMetrics().size(0, text) + QSize(8, 2));
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0, 0, 0, 190));
  painter.drawRoundedRect(plate, 3, 3);
  painter.setPen(color);
  painter.drawText(plate, Qt::AlignCenter, text);
  painter.restore();
}

}  // namespace vergence
