#include "ui/features/stixels/stixel_plot_panes.h"

#include <QKeyEvent>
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

QRectF BirdsEyePane::plot_area() const {
  return rect().adjusted(0, 0, 0, -QFontMetrics(small_font(font())).height() - 4);
}

QRectF BirdsEyePane::visible_metres() const {
  if (plots() == nullptr || !plots()->birds_eye) return {};
  // A small pane shrinks the scene to fit. A large one does not enlarge it, but shows more of it.
  const QSizeF area = plot_area().size();
  const double line = fontMetrics().height();
  const double reach_in_pixels =
      std::max(line, std::min({area.height() - line, 1.25 * area.width(), 18 * line}));
  const QSizeF metres = area * plots()->birds_eye->reach / (zoom_ * reach_in_pixels);
  return {origin_ - QPointF(metres.width() / 2, 0), metres};
}

void BirdsEyePane::pan_by(QPointF pixels) {
  origin_ -= QPointF(pixels.x(), -pixels.y()) * visible_metres().width() / plot_area().width();
  update();
}

void BirdsEyePane::zoom_about(QPointF position, double factor) {
  const QPointF from_origin = position - QPointF(plot_area().center().x(), plot_area().bottom());
  pan_by(-from_origin);
  zoom_ = std::clamp(zoom_ * factor, 4 / kWidestBirdsEye, 50.0);
  pan_by(from_origin);
}

void BirdsEyePane::reset_view() {
  zoom_ = 1;
  origin_ = {};
  update();
}

void BirdsEyePane::wheelEvent(QWheelEvent* event) {
  zoom_about(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void BirdsEyePane::mousePressEvent(QMouseEvent* event) {
  drag_.press(event->position());
}

void BirdsEyePane::mouseMoveEvent(QMouseEvent* event) {
  if (const std::optional<QPointF> step = drag_.move(event->position())) pan_by(*step);
}

void BirdsEyePane::mouseReleaseEvent(QMouseEvent* /*event*/) {
  drag_.release();
}

void BirdsEyePane::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  reset_view();
}

void BirdsEyePane::keyPressEvent(QKeyEvent* event) {
  if (const QPointF step = drag_of_arrow(event->key()); !step.isNull()) return pan_by(20 * step);
  if (event->key() == Qt::Key_PageUp) return zoom_about(plot_area().center(), 1.25);
  if (event->key() == Qt::Key_PageDown) return zoom_about(plot_area().center(), 0.8);
  if (event->key() == Qt::Key_Home) return reset_view();
  StixelPlotPane::keyPressEvent(event);
}

void BirdsEyePane::paint_plot(QPainter& painter, const StixelPlots& plots) const {
  if (!plots.birds_eye) return;
  const BirdsEye& plot = *plots.birds_eye;
  const QRectF area = plot_area();
  const QRectF metres = visible_metres();
  const double step = round_step(2.4 * painter.fontMetrics().height() * metres.width() / area.width());
  const PlotAxes axes{.area = area,
                      .x = Scale::with_step(metres.left(), metres.right(), step),
                      .y = Scale::with_step(metres.top(), metres.bottom(), step, " m"),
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
  painter.setPen(QPen(Qt::white, 1.5));
  for (const QLineF& in_metres : plot.arrows) {
    const QLineF arrow = to_pane.map(in_metres);
    painter.drawLine(arrow);
    for (const double turn : {-150, 150})
      painter.drawLine(QLineF::fromPolar(6, arrow.angle() + turn).translated(arrow.p2()));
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
