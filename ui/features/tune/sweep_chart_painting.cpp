#include <QPainter>
#include <QPainterPath>

#include "app/render/color_map.h"
#include "ui/features/tune/sweep_chart.h"
#include "ui/model/layers.h"

namespace vergence {
namespace {

QPolygonF star_around(QPointF centre, double radius) {
  QPolygonF star;
  for (int corner = 0; corner < 10; ++corner)
    star << centre + QLineF::fromPolar(corner % 2 == 0 ? radius : 0.45 * radius, 90 + 36 * corner).p2();
  return star;
}

}  // namespace

void SweepChart::paint(QPainter& painter, const QPalette& palette, const Parameters& present,
                       std::optional<size_t> cursor) const {
  painter.setFont(font_);
  painter.fillRect(axes_.area, palette.base());
  axes_.paint(painter, palette.windowText().color());
  if (is_map()) paint_map(painter);
  if (cursor) {
    QColor shade = palette.highlight().color();
    shade.setAlpha(50);
    if (!is_map()) painter.fillRect(cell_of(*cursor), shade);
    QPainterPath outline;
    outline.addRect(cell_of(*cursor).toRect());
    if (is_map()) painter.strokePath(outline, QPen(Qt::black, 3));
    if (is_map()) painter.strokePath(outline, QPen(Qt::white, 1));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (!is_map()) paint_curve(painter, palette.highlight().color());
  paint_marks(painter, palette, present);
}

void SweepChart::paint_curve(QPainter& painter, const QColor& color) const {
  QPolygonF curve;
  for (size_t point = 0; point < sweep_.points.size(); ++point) {
    if (std::isfinite(sweep_.score_at(point, kind_))) curve << position_of(point);
  }
  painter.setPen(QPen(color, 2));
  painter.setBrush(color);
  const bool is_joined = sweep_.axes[0].is_numeric();
  if (is_joined) painter.drawPolyline(curve);
  for (const QPointF dot : curve) painter.drawEllipse(dot, is_joined ? 2 : 4, is_joined ? 2 : 4);
}

void SweepChart::paint_map(QPainter& painter) const {
  static const cv::Mat3b colors = color_table(ColorMap::Viridis);
  const auto color_at = [&](double share) {
    const double goodness = std::clamp(kind_.more_is_better ? share : 1 - share, 0.0, 1.0);
    return to_color(colors(cvRound(goodness * 255)));
  };
  for (size_t point = 0; point < sweep_.points.size(); ++point) {
    const double score = sweep_.score_at(point, kind_);
    if (std::isfinite(score)) painter.fillRect(cell_of(point), color_at(scores_.share(score)));
  }

  const double line = metrics_.height();
  const QRectF bar(axes_.area.right() + 0.5 * line, axes_.area.top(), 0.7 * line, axes_.area.height());
  QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
  for (int stop = 0; stop <= 16; ++stop) gradient.setColorAt(stop / 16.0, color_at(stop / 16.0));
  painter.fillRect(bar, gradient);
  for (const Scale::Tick& tick : scores_.ticks) {
    const double row = bar.bottom() - scores_.share(tick.value) * bar.height();
    painter.drawText(QRectF(bar.right() + 0.3 * line, row - line / 2, 100, line), Qt::AlignLeft, tick.label);
  }
  const QString clipped = kind_.more_is_better ? ", dark below %1" : ", dark above %1";
  const double worst = kind_.more_is_better ? scores_.low : scores_.high;
  painter.drawText(bounds_, Qt::AlignRight,
                   kind_.title() + (clips_worst_ ? clipped.arg(worst, 0, 'f', 1) : ""));
}

void SweepChart::paint_marks(QPainter& painter, const QPalette& palette, const Parameters& present) const {
  const QPointF here =
      to_widget(present.value(*sweep_.axes.front().parameter),
                is_map() ? present.value(*sweep_.axes.back().parameter) : (axes_.y.low + axes_.y.high) / 2);
  const std::optional<size_t> present_point = sweep_.point_of(present);
  const bool is_scored = present_point && std::isfinite(sweep_.score_at(*present_point, kind_));
  painter.setBrush(Qt::NoBrush);
  if (axes_.area.contains(here) && !is_map()) {
    painter.setPen(QPen(palette.text(), 1, Qt::DashLine));
    painter.drawLine(QPointF(here.x(), axes_.area.top()), QPointF(here.x(), axes_.area.bottom()));
  }
  if (axes_.area.contains(here) && (is_map() || is_scored)) {
    for (const QPen& pen : {QPen(Qt::white, 4), QPen(Qt::black, 1.8)}) {
      painter.setPen(pen);
      painter.drawEllipse(is_scored ? position_of(*present_point) : here, 9, 9);
    }
  }
  if (const std::optional<size_t> best = sweep_.best(kind_)) {
    painter.setPen(QPen(Qt::black, 0.8));
    painter.setBrush(QColor(255, 120, 40));
    painter.drawPolygon(star_around(position_of(*best), 8));
  }
}

}  // namespace vergence
