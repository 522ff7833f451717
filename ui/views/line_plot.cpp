#include "ui/views/line_plot.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/model/ticks.h"
#include "ui/views/look.h"

namespace vergence {
namespace {

/// An axis that begins and ends on a tick.
struct PlotScale {
  double step = 1;
  double low = 0;
  int steps = 1;

  double span() const { return steps * step; }
  double tick(int index) const { return (std::round(low / step) + index) * step; }
  QString label(int index) const { return tick_text(tick(index)); }
};

bool is_finite_point(QPointF point) {
  return std::isfinite(point.x()) && std::isfinite(point.y());
}

PlotScale plot_scale(const LinePlot::Axis& axis, double most_steps) {
  if (axis.reaches.empty()) return {};
  const auto [least, most] = std::ranges::minmax(axis.reaches);
  const double span =
      most > least ? std::max(most - least, std::abs(most) * 1e-5) : std::max(std::abs(most), 1.0);
  const double step = round_step(std::max(span / std::max(most_steps, 1.0), axis.counts ? 1.0 : 0.0));
  const double low = std::floor(least / step) * step;
  return {step, low, std::max(1, static_cast<int>(std::ceil((most - low) / step - 1e-9)))};
}

}  // namespace

void LinePlot::show_curves(std::vector<Curve> curves, Axis x, Axis y, std::vector<Mark> marks) {
  marks_ = std::move(marks);
  curves_ = std::move(curves);
  x_ = std::move(x);
  y_ = std::move(y);
  for (const Mark& mark : marks_) x_.reaches.push_back(mark.x);
  for (const Curve& curve : curves_) {
    for (const QPointF point : curve.points) {
      if (!is_finite_point(point)) continue;
      x_.reaches.push_back(point.x());
      y_.reaches.push_back(point.y());
    }
  }
  update();
}

void LinePlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(in_small(font()));
  const QFontMetricsF metrics(painter.font());
  const double line = metrics.height();
  QRectF area = QRectF(rect()).adjusted(0, y_.title.isEmpty() ? line / 2 : 1.6 * line, -line,
                                        -(x_.title.isEmpty() ? 1 : 2) * line - 4);
  const PlotScale y = plot_scale(y_, area.height() / (1.5 * line));
  for (int i = 0; i <= y.steps; ++i)
    area.setLeft(std::max(area.left(), std::ceil(metrics.horizontalAdvance(y.label(i))) + 6));
  const PlotScale x = plot_scale(x_, area.width() / (3 * line));
  QTransform to_widget = QTransform::fromTranslate(area.left(), area.bottom());
  to_widget.scale(area.width() / x.span(), -area.height() / y.span()).translate(-x.low, -y.low);

  QColor grid = palette().text().color();
  grid.setAlpha(36);
  painter.fillRect(area, palette().base());
  for (int i = 0; i <= y.steps; ++i) {
    const double row = area.bottom() - area.height() * i / y.steps;
    painter.fillRect(QRectF(area.left() - 3, std::floor(row), area.width() + 3, 1), grid);
    if (!y_.reaches.empty())
      painter.drawText(QRectF(0, row - line / 2, area.left() - 5, line), Qt::AlignRight, y.label(i));
  }
  for (int i = 0; i <= x.steps; ++i) {
    const double column = area.left() + area.width() * i / x.steps;
    painter.fillRect(QRectF(std::floor(column), area.top(), 1, area.height() + 3), grid);
    if (!x_.reaches.empty())
      painter.drawText(QRectF(column - 40, area.bottom() + 4, 80, line), Qt::AlignHCenter, x.label(i));
  }
  painter.drawText(rect(), Qt::AlignTop | Qt::AlignLeft, y_.title);
  painter.drawText(QRectF(area.left(), height() - line, area.width(), line), Qt::AlignHCenter, x_.title);
  paint_legend(painter, area.right());
  for (const Mark& mark : marks_) {
    const double column = to_widget.map(QPointF(mark.x, 0)).x();
    painter.setPen(QPen(mark.color, 2, mark.style, Qt::FlatCap));
    painter.drawLine(QLineF(column, area.top(), column, area.bottom()));
  }
  paint_curves(painter, to_widget);
}

QPen LinePlot::pen_of(const Curve& curve) const {
  return {curve.color.isValid() ? curve.color : palette().highlight().color(), curve.width, Qt::SolidLine,
          curve.is_dotted ? Qt::RoundCap : Qt::SquareCap};
}

void LinePlot::paint_legend(QPainter& painter, double right) const {
  const QFontMetricsF metrics(painter.font());
  const auto add = [&](const QString& label, const QPen& pen) {
    if (label.isEmpty()) return;
    right -= metrics.horizontalAdvance(label);
    painter.setPen(palette().windowText().color());
    painter.drawText(QPointF(right, metrics.ascent()), label);
    painter.setPen(pen);
    painter.drawLine(QLineF(right - 17, metrics.height() / 2, right - 4, metrics.height() / 2));
    right -= 25;
  };
  for (const Mark& mark : marks_) add(mark.label, QPen(mark.color, 2, mark.style, Qt::FlatCap));
  for (const Curve& curve : curves_) add(curve.label, QPen(pen_of(curve).color(), 2));
}

void LinePlot::paint_curves(QPainter& painter, const QTransform& to_widget) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Curve& curve : curves_) {
    painter.setPen(pen_of(curve));
    QPainterPath path;
    bool is_joined = false;
    for (const QPointF point : curve.points) {
      const bool was_joined = std::exchange(is_joined, is_finite_point(point));
      if (is_joined && curve.is_dotted) painter.drawPoint(to_widget.map(point));
      if (is_joined && was_joined) path.lineTo(to_widget.map(point));
      if (is_joined && !was_joined) path.moveTo(to_widget.map(point));
    }
    if (!curve.is_dotted) painter.strokePath(path, painter.pen());
  }
}

}  // namespace vergence
