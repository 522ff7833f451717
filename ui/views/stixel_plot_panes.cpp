#include "ui/views/stixel_plot_panes.h"

#include <QPainter>

#include "ui/model/ticks.h"
#include "ui/views/look.h"

namespace vergence {
namespace {

constexpr QColor kPlotLabelBacking(36, 37, 40, 190);
constexpr QColor kPlotGrid(255, 255, 255, 34);
constexpr QColor kPlotFieldOfView(22, 23, 25);
constexpr QColor kPlotFreeSpace(92, 96, 106);
constexpr QColor kPlotGround(255, 110, 220);

/// Centred under the plot, and left out if the pane would cut it.
void label_plot_column(QPainter& painter, const QRectF& area, double x, const QString& text) {
  const QFontMetricsF metrics(painter.font());
  const double half = metrics.horizontalAdvance(text) / 2;
  if (x - half < 1 || x + half > painter.window().width() - 1) return;
  painter.setPen(kCanvasTextColor);
  painter.drawText(QPointF(x - half, area.bottom() + metrics.ascent() + 2), text);
}

void paint_metric_grid(QPainter& painter, const QRectF& area, double pixels_per_metre) {
  const QFontMetricsF metrics(painter.font());
  const double step = round_step(2.4 * metrics.height() / pixels_per_metre);
  const double spacing = step * pixels_per_metre;
  const int across = static_cast<int>(area.width() / 2 / spacing);
  for (int line = -across; line <= across; ++line) {
    const double x = area.center().x() + line * spacing;
    painter.fillRect(QRectF(std::floor(x), area.top(), 1, area.height()), kPlotGrid);
    label_plot_column(painter, area, x, tick_text(line * step));
  }
  painter.setPen(kCanvasTextColor);
  for (int line = 0; line * spacing < area.height(); ++line) {
    const double y = std::floor(area.bottom() - line * spacing);
    painter.fillRect(QRectF(area.left(), y, area.width(), 1), kPlotGrid);
    if (line == 0 || y < metrics.height()) continue;
    const QString text = QString::number(line * step) + " m";
    const QRectF label(0, y - metrics.height(), metrics.horizontalAdvance(text) + 8, metrics.height());
    painter.fillRect(label, kPlotLabelBacking);
    painter.drawText(label, Qt::AlignCenter, text);
  }
}

}  // namespace

void StixelPlotPane::show_plots(std::shared_ptr<const StixelPlots> plots) {
  plots_ = std::move(plots);
  update();
}

void StixelPlotPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kCanvasColor);
  painter.setFont(in_small(font()));
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  if (plots_) paint_plot(painter, *plots_);
}

void BirdsEyePane::paint_plot(QPainter& painter, const StixelPlots& plots) const {
  if (!plots.birds_eye) return;
  const BirdsEye& plot = *plots.birds_eye;
  const int text_height = painter.fontMetrics().height();
  const QRectF area = rect().adjusted(0, 0, 0, -text_height - 4);
  const double scale = (area.height() - text_height - 2) / plot.reach;
  const QTransform to_pane(scale, 0, 0, -scale, area.center().x(), area.bottom());
  painter.setClipRect(area);
  painter.setPen(Qt::NoPen);
  painter.setBrush(kPlotFieldOfView);
  painter.drawPolygon(to_pane.map(plot.field_of_view));
  painter.setBrush(kPlotFreeSpace);
  painter.drawPolygon(to_pane.map(plot.free_space));
  for (const auto& [front, color] : plot.obstacles) {
    painter.setPen(QPen(color, 3, Qt::SolidLine, Qt::SquareCap));
    painter.drawLine(to_pane.map(front));
  }
  painter.setClipping(false);
  paint_metric_grid(painter, area, scale);
}

void VDisparityPane::paint_plot(QPainter& painter, const StixelPlots& plots) const {
  const VDisparity& plot = plots.v_disparity;
  const QFontMetrics metrics = painter.fontMetrics();
  const QRectF area = rect().adjusted(8, 6, -2, -metrics.height() - 4);
  QTransform to_pane = QTransform::fromTranslate(area.left(), area.top());
  to_pane.scale(area.width() / plot.extent.width(), area.height() / plot.extent.height());
  to_pane.translate(-plot.extent.left(), 0);
  painter.drawImage(area, plot.counts);

  const double step = round_step(2.0 * metrics.height() / to_pane.m11());
  const double last_labelled = area.right() - metrics.horizontalAdvance("00 px");
  for (int tick = static_cast<int>(std::ceil(plot.extent.left() / step)); tick * step <= plot.extent.right();
       ++tick) {
    const double x = to_pane.map(QPointF(tick * step, 0)).x();
    painter.fillRect(QRectF(std::floor(x), area.bottom(), 1, 3), kCanvasTextColor);
    if (x < last_labelled) label_plot_column(painter, area, x, tick_text(tick * step));
  }
  label_plot_column(painter, area, area.right() - metrics.horizontalAdvance("px") / 2.0, "px");

  painter.setClipRect(area);
  for (size_t i = 0; i < plot.ground.size(); ++i) {
    painter.setOpacity(i == 0 ? 1 : 0.6);
    painter.setPen(QPen(kPlotGround, 1, i == 0 ? Qt::DashLine : Qt::DotLine));
    painter.drawLine(to_pane.map(plot.ground[i]));
  }
}

}  // namespace vergence
