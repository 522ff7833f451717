#include "ui/widgets/line_plot.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/widgets/look.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

bool is_finite_point(QPointF point) {
  return std::isfinite(point.x()) && std::isfinite(point.y());
}

/// A scale that begins and ends on a tick.
Scale plot_scale(const LinePlot::Axis& axis, double most_steps) {
  if (axis.includes.empty()) return {};
  const auto [least, most] = std::ranges::minmax(axis.includes);
  const double span =
      most > least ? std::max(most - least, std::abs(most) * 1e-5) : std::max(std::abs(most), 1.0);
  const double step = round_step(std::max(span / std::max(most_steps, 1.0), axis.is_integer ? 1.0 : 0.0));
  const double low = std::floor(least / step) * step;
  return Scale::with_step(low, low + step * std::max(1.0, std::ceil((most - low) / step - 1e-9)), step);
}

}  // namespace

void LinePlot::show_curves(std::vector<Curve> curves, Axis x, Axis y, std::vector<Mark> marks) {
  marks_ = std::move(marks);
  curves_ = std::move(curves);
  x_ = std::move(x);
  y_ = std::move(y);
  for (const Mark& mark : marks_) x_.includes.push_back(mark.x);
  for (const Curve& curve : curves_) {
    for (const QPointF point : curve.points) {
      if (!is_finite_point(point)) continue;
      x_.includes.push_back(point.x());
      y_.includes.push_back(point.y());
    }
  }
  update();
}

void LinePlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(small_font(font()));
  const QFontMetricsF metrics(painter.font());
  const double line = metrics.height();
  QRectF area = QRectF(rect()).adjusted(0, y_.title.isEmpty() ? line / 2 : 1.6 * line, -line,
                                        -(x_.title.isEmpty() ? 1 : 2) * line - 4);
  const Scale y = plot_scale(y_, area.height() / (1.5 * line));
  area.setLeft(y.label_width(metrics) + 6);
  const PlotAxes axes{area, plot_scale(x_, area.width() / (3 * line)), y, x_.title, y_.title};
  const QTransform to_widget = axes.transform();
  painter.fillRect(area, palette().base());
  axes.paint(painter, palette().windowText().color());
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
