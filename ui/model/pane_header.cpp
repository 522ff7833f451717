#include "ui/model/pane_header.h"

#include <cmath>

#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

constexpr int kHeaderMargin = 10;
constexpr int kBarHeight = 8;
constexpr int kBarWidth = 360;
constexpr int kSwatchSide = 10;

struct BarTick {
  double place;  ///< From 0 to 1.
  QString label;
};

/// Each is the roundest value that leaves room for its label after the one before.
std::vector<BarTick> logarithmic_ticks(ValueRange range, int width) {
  constexpr double kLabelRoom = 36;
  const double span = std::log(range.high / range.low);
  const double growth = std::exp(span * kLabelRoom / width);
  const auto round_from = [growth](double least) {
    const double step = round_step(least * (growth - 1) / 2);
    return std::ceil(least / step) * step;
  };
  std::vector<BarTick> ticks;
  double value = round_from(range.low);
  while (value <= range.high) {
    ticks.push_back({std::log(value / range.low) / span, QString::number(value)});
    value = round_from(value * growth);
  }
  return ticks;
}

std::vector<BarTick> ticks_of(const ColorBar& bar, int width) {
  if (bar.is_logarithmic) return logarithmic_ticks(bar.range, width);
  std::vector<BarTick> ticks;
  if (!bar.edges.isEmpty()) {
    const auto bins = static_cast<int>(bar.edges.size()) + 1;
    const int stride = width < 28 * bins ? 2 : 1;
    for (int edge = 0; edge + 1 < bins; edge += stride)
      ticks.push_back({(edge + 1.0) / bins, bar.edges[edge]});
    return ticks;
  }
  const Scale scale = Scale::with_ticks(bar.range.low, bar.range.high, width / 44.0);
  for (const Scale::Tick& tick : scale.ticks) ticks.push_back({scale.share(tick.value), tick.label});
  return ticks;
}

void paint_color_bar(QPainter& painter, QRect area, const ColorBar& bar) {
  const QFontMetrics metrics = painter.fontMetrics();
  area.setLeft(std::max(area.left(), area.right() - kBarWidth));
  const int unit_width = metrics.horizontalAdvance(bar.unit) + 14;
  const QRect strip(area.left(), area.center().y() - (kBarHeight + metrics.height()) / 2,
                    area.width() - unit_width, kBarHeight);
  if (strip.width() < 40 || bar.range.high <= bar.range.low) return;
  painter.drawImage(strip, bar.colors);

  const int label_top = strip.bottom() + 3;
  painter.drawText(QRect(area.left(), label_top, area.width(), metrics.height()), Qt::AlignRight, bar.unit);
  for (const BarTick& tick : ticks_of(bar, strip.width())) {
    const int x = strip.left() + static_cast<int>(tick.place * (strip.width() - 1));
    painter.drawLine(x, strip.bottom() + 1, x, label_top);
    painter.drawText(QRect(x - 30, label_top, 60, metrics.height()), Qt::AlignHCenter, tick.label);
  }
}

void paint_legend(QPainter& painter, const QRect& area, const std::vector<Swatch>& legend) {
  const QFontMetrics metrics = painter.fontMetrics();
  int right = area.right();
  // From the right, so that a narrow pane loses the first entries.
  for (auto swatch = legend.rbegin(); swatch != legend.rend(); ++swatch) {
    const int text_width = metrics.horizontalAdvance(swatch->text);
    const int left = right - text_width - kSwatchSide - 5;
    if (left < area.left()) return;
    painter.fillRect(left, area.center().y() - kSwatchSide / 2 + 1, kSwatchSide, kSwatchSide, swatch->color);
    painter.drawText(QRect(right - text_width, area.top(), text_width + 2, area.height()), Qt::AlignVCenter,
                     swatch->text);
    right = left - kHeaderMargin - 2;
  }
}

}  // namespace

int pane_header_height(const QFontMetrics& metrics) {
  return metrics.height() + kBarHeight + 8;
}

void paint_pane_header(QPainter& painter, const QRect& area, const Layer& layer, const QPalette& palette) {
  painter.save();
  painter.fillRect(area, palette.window());
  QRect rest = area.adjusted(kHeaderMargin, 0, -kHeaderMargin, 0);
  QFont font = painter.font();
  font.setBold(true);
  painter.setFont(font);
  painter.setPen(palette.windowText().color());
  painter.drawText(rest, Qt::AlignVCenter, layer.title);
  rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(layer.title) + kHeaderMargin);

  font.setBold(false);
  font.setPointSizeF(font.pointSizeF() * 0.9);
  painter.setFont(font);
  painter.drawText(rest, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(layer.subtitle, Qt::ElideMiddle, rest.width()));
  rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(layer.subtitle));
  if (layer.color_bar) paint_color_bar(painter, rest.adjusted(kHeaderMargin, 0, 0, 0), *layer.color_bar);
  paint_legend(painter, rest, layer.legend);
  painter.restore();
}

}  // namespace vergence
