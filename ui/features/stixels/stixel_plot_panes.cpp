#include "ui/features/stixels/stixel_plot_panes.h"

#include <QPainter>

#include "ui/widgets/look.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

constexpr QColor kPlotLabelBacking(36, 37, 40, 190);
constexpr QColor kPlotFieldOfView(22, 23, 25);
constexpr QColor kPlotFreeSpace(92, 96, 106);
constexpr QColor kPlotGround(255, 110, 220);

}  // namespace

void StixelPlotPane::show_plots(std::shared_ptr<const StixelPlots> plots) {
  plots_ = std::move(plots);
  update();
}

void StixelPlotPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kCanvasColor);
  painter.setFont(small_font(font()));
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  if (plots_) paint_plot(painter, *plots_);
}

void BirdsEyePane::paint_plot(QPainter& painter, const StixelPlots& plots) const {
  if (!plots.birds_eye) return;
  const BirdsEye& plot = *plots.birds_eye;
  const int text_height = painter.fontMetrics().height();
  const QRectF area = rect().adjusted(0, 0, 0, -text_height - 4);
  const double scale = (area.height() - text_height - 2) / plot.reach;
  const double step = round_step(2.4 * text_height / scale);
  const double half_width = area.width() / 2 / scale;
  const PlotAxes axes{.area = area,
                      .x = Scale::with_step(-half_width, half_width, step),
                      .y = Scale::with_step(0, area.height() / scale, step, " m"),
                      .label_backing = kPlotLabelBacking};
  const QTransform to_pane = axes.transform();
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
  axes.paint(painter, kCanvasTextColor);
}

void VDisparityPane::paint_plot(QPainter& painter, const StixelPlots& plots) const {
  const VDisparity& plot = plots.v_disparity;
  const QFontMetrics metrics = painter.fontMetrics();
  const QRectF area = rect().adjusted(8, 6, -2, -metrics.height() - 4);
  PlotAxes axes{.area = area,
                .x = Scale::with_ticks(plot.extent.left(), plot.extent.right(),
                                       area.width() / (2.0 * metrics.height())),
                .y = {.low = plot.extent.bottom(), .high = plot.extent.top()},
                .has_grid = false};
  // The unit takes the place of the last labels.
  const double last_labelled = 1 - metrics.horizontalAdvance("00 px") / area.width();
  std::erase_if(axes.x.ticks,
                [&](const Scale::Tick& tick) { return axes.x.share(tick.value) > last_labelled; });
  axes.x.ticks.push_back({axes.x.high, "px"});
  const QTransform to_pane = axes.transform();
  painter.drawImage(area, plot.counts);
  axes.paint(painter, kCanvasTextColor);

  painter.setClipRect(area);
  for (size_t i = 0; i < plot.ground.size(); ++i) {
    painter.setOpacity(i == 0 ? 1 : 0.6);
    painter.setPen(QPen(kPlotGround, 1, i == 0 ? Qt::DashLine : Qt::DotLine));
    painter.drawLine(to_pane.map(plot.ground[i]));
  }
}

}  // namespace vergence
