#include "ui/features/accuracy/ruler_tool.h"

#include <QToolButton>

#include "app/pipeline/margin.h"
#include "ui/model/pixel_text.h"
#include "ui/panels/display_bar.h"
#include "ui/widgets/line_plot.h"

namespace vergence {
namespace {

cv::Point pixel_along(const QLine& line, double share) {
  const QPoint pixel = QLineF(line).pointAt(share).toPoint();
  return {pixel.x(), pixel.y()};
}

QString ruler_reading(const MatchResult& result, const QLine& line, double zoom) {
  if (!result.pair->geometry)
    return QString("%1 px; metres need a calibration").arg(QLineF(line).length(), 0, 'f', 0);
  const cv::Point from = pixel_along(line, 0);
  const cv::Point to = pixel_along(line, 1);
  const std::optional<double> length = length_between(result, from, to);
  // The pointer is no finer than the screen's pixels.
  const std::optional<double> margin =
      length ? length_margin(result, from, to, std::max(1, qRound(1 / zoom))) : std::nullopt;
  return length && margin ? length_text(static_cast<float>(*length), margin) : "An end has no measured depth";
}

void plot_profile(LinePlot& plot, const MatchResult& result, const std::optional<QLine>& line) {
  const std::optional<Geometry>& camera = result.pair->geometry;
  const int steps = line ? std::max(1, qRound(QLineF(*line).length())) : -1;
  const bool is_small = camera && line && camera->depth_of(result.disparity(pixel_along(*line, 0))) < 1;
  const double unit = is_small ? 1000 : 1;
  std::vector<LinePlot::Curve> curves = {
      {{}, QColor(140, 140, 140), "±", 1}, {{}, QColor(140, 140, 140), "", 1}, {{}, {}, "", 1.8}};
  for (int step = 0; line && step <= steps; ++step) {
    const cv::Point pixel = pixel_along(*line, 1.0 * step / steps);
    const double value = camera ? unit * camera->depth_of(result.disparity(pixel)) : result.disparity(pixel);
    const double margin =
        camera ? unit * depth_margin(result, pixel).value_or(INFINITY) : margin_at(result, pixel);
    curves[0].points << QPointF(step, value - margin);
    curves[1].points << QPointF(step, value + margin);
    curves[2].points << QPointF(step, value);
  }
  const QString quantity = !camera ? "Disparity (px)" : is_small ? "Depth (mm)" : "Depth (m)";
  plot.show_curves(curves, {.is_integer = true},
                   {line ? quantity + " along the ruler, by pixel" : "Drag a line on the picture."}, {});
}

}  // namespace

void add_ruler_tool(MainWindow& window) {
  Workbench& workbench = window.workbench();
  Viewport& viewport = window.panes().viewport();
  auto* button = new QToolButton;
  button->setObjectName("ruler_tool");
  button->setText("Ruler");
  button->setToolTip("Drag on the picture to measure (D)");
  button->setCheckable(true);
  window.display_bar().add_to_panes(button);
  auto* plot = new LinePlot;
  plot->setObjectName("depth_profile");
  plot->setAccessibleName("Depth along the ruler");
  plot->setFixedHeight(8 * plot->fontMetrics().height());
  plot->hide();
  window.add_strip(plot);

  const auto measure = [&workbench, &viewport, button, plot](std::optional<QLine> line) {
    const bool is_on =
        button->isChecked() && workbench.shown() && !workbench.view_settings().view->has_own_page;
    plot->setVisible(is_on);
    if (!is_on) return viewport.ruler() ? viewport.set_ruler({}) : void();
    const MatchResult& result = *workbench.shown()->result;
    const QRect image(0, 0, result.disparity.cols, result.disparity.rows);
    if (line && !(image.contains(line->p1()) && image.contains(line->p2()))) line.reset();
    viewport.set_ruler(
        Viewport::Ruler{line, line ? ruler_reading(result, *line, viewport.zoom()) : QString()});
    plot_profile(*plot, result, line);
  };
  const auto measure_again = [&viewport, measure] {
    measure(viewport.ruler().value_or(Viewport::Ruler()).line);
  };
  QObject::connect(&viewport, &Viewport::ruler_dragged, plot, measure);
  QObject::connect(button, &QToolButton::toggled, plot, measure_again);
  QObject::connect(button, &QToolButton::toggled, &window, &MainWindow::refresh_actions);
  QObject::connect(&workbench, &Workbench::shown_changed, plot, measure_again);
  QObject::connect(&workbench, &Workbench::view_settings_changed, plot, measure_again);
  window.add_actions({{"&Tools", "Ruler", shortcuts("D"), [button] { button->toggle(); },
                       [&workbench] { return !workbench.view_settings().view->has_own_page; },
                       [button] { return button->isChecked(); }}});
}

}  // namespace vergence
