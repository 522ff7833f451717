#include "ui/widgets/plot_axes.h"

#include <algorithm>
#include <cmath>

namespace vergence {

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Scale Scale::with_step(double low, double high, double step, const QString& unit) {
  constexpr double kRoundingError = 1e-6;
  Scale scale{low, high};
  for (auto count = static_cast<int64_t>(std::ceil(low / step - kRoundingError));; ++count) {
    const double value = static_cast<double>(count) * step;
    if (value > high + step * kRoundingError) return scale;
    scale.ticks.push_back({value, QString::number(value, 'g', 7).replace('-', "−") + unit});
  }
}

Scale Scale::with_ticks(double low, double high, double most_ticks, double least_step) {
  return with_step(low, high, round_step(std::max((high - low) / std::max(most_ticks, 1.0), least_step)));
}

double Scale::label_width(const QFontMetricsF& metrics) const {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
  return std::ceil(widest);
}

QTransform PlotAxes::transform() const {
  return QTransform::fromTranslate(area.left(), area.bottom())
      .scale(area.width() / (x.high - x.low), -area.height() / (y.high - y.low))
      .translate(-x.low, -y.low);
}

void PlotAxes::paint(QPainter& painter, const QColor& color) const {
  constexpr double kTickLength = 3;
  const QFontMetricsF metrics(painter.font());
  const double line = metrics.height();
  const QRectF bounds = painter.window();
  QColor grid = color;
  if (has_grid) grid.setAlpha(36);
  painter.setPen(color);
  for (const Scale::Tick& tick : x.ticks) {
    const double column = area.left() + x.share(tick.value) * area.width();
    const double top = has_grid ? area.top() : area.bottom();
    painter.fillRect(QRectF(std::floor(column), top, 1, area.bottom() + kTickLength - top), grid);
    // A label at either end moves inwards, or the widget would cut it.
    const double width = metrics.horizontalAdvance(tick.label);
    const double left = std::max(1.0, std::min(column - width / 2, bounds.right() - width - 1));
    painter.drawText(QPointF(left, area.bottom() + kTickLength + metrics.ascent()), tick.label);
  }
  for (const Scale::Tick& tick : y.ticks) {
    const double row = area.bottom() - y.share(tick.value) * area.height();
    painter.fillRect(QRectF(area.left() - kTickLength, std::floor(row), area.width() + kTickLength, 1), grid);
    if (!label_backing.isValid()) {
      painter.drawText(QRectF(0, row - line / 2, area.left() - 5, line), Qt::AlignRight, tick.label);
    } else if (tick.value > y.low && row >= line) {
      const QRectF plate(area.left(), std::floor(row) - line, metrics.horizontalAdvance(tick.label) + 8,
                         line);
      painter.fillRect(plate, label_backing);
      painter.drawText(plate, Qt::AlignCenter, tick.label);
    }
  }
  painter.drawText(bounds, Qt::AlignTop | Qt::AlignLeft, y_title);
  painter.drawText(QRectF(area.left(), bounds.bottom() - line, area.width(), line), Qt::AlignHCenter,
                   x_title);
}

}  // namespace vergence
