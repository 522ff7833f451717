#include "ui/features/accuracy/accuracy_panel.h"

#include <QVBoxLayout>

#include "app/core/failure.h"
#include "app/core/quantile.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

/// The depth that nine pixels in ten are nearer than, or 0 if none has a depth.
double far_depth_of(const cv::Mat1f& disparity, const Geometry& camera) {
  constexpr int kStride = 8;
  std::vector<float> depths;
  for (int y = 0; y < disparity.rows; y += kStride) {
    for (int x = 0; x < disparity.cols; x += kStride) {
      if (const float depth = camera.depth_of(disparity(y, x)); std::isfinite(depth)) depths.push_back(depth);
    }
  }
  return quantile_of_known(std::move(depths), 0.9);
}

}  // namespace

AccuracyPanel::AccuracyPanel(Workbench& workbench)
    : workbench_(workbench), figures_(new QLabel), caption_(new QLabel), plot_(new LinePlot) {
  figures_->setObjectName("plane_figures");
  figures_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  caption_->setObjectName("resolution_caption");
  plot_->setObjectName("resolution_plot");
  plot_->setAccessibleName("Depth resolution against distance");
  plot_->setMinimumSize(240, 130);
  plot_->setMaximumHeight(260);
  auto* column = new QVBoxLayout(this);
  column->addWidget(new QLabel("<b>Flat surface</b>"));
  column->addWidget(figures_);
  column->addSpacing(10);
  column->addWidget(new QLabel("<b>Depth resolution</b>"));
  column->addWidget(caption_);
  column->addWidget(plot_, 10);
  column->addStretch(1);
  for (QLabel* label : {figures_, caption_}) label->setWordWrap(true);

  workbench.watch(job_.worker());
  connect(&workbench, &Workbench::shown_changed, this, &AccuracyPanel::measure);
  connect(&workbench, &Workbench::flat_region_changed, this, &AccuracyPanel::measure);
}

void AccuracyPanel::measure() {
  if (!isVisible() || !workbench_.shown()) return;
  job_.start([this, result = workbench_.shown()->pictured,
              region = workbench_.flat_region()](const LatestJob::Ticket&) {
    Findings findings{result->pair->geometry};
    if (findings.camera) findings.far_m = far_depth_of(result->disparity, *findings.camera);
    findings.why_no_plane = region.empty()
                                ? "Hold Shift, and drag a region on a wall, a floor or a board."
                                : to_qt(failure_of([&] { findings.plane = measure_plane(*result, region); }));
    return [this, findings] {
      show_plane(findings);
      show_resolution(findings);
    };
  });
}

void AccuracyPanel::show_plane(const Findings& findings) {
  if (!findings.plane) return figures_->setText(findings.why_no_plane);
  QString rows;
  for (const auto& [label, value] : plane_figures(*findings.plane))
    rows += QString("<tr><td>%1&nbsp;&nbsp;</td><td>%2</td></tr>").arg(to_qt(label), to_qt(value));
  figures_->setText("<table cellspacing=2>" + rows + "</table>");
}

void AccuracyPanel::show_resolution(const Findings& findings) {
  const std::optional<PlaneMetres> surface = findings.plane ? findings.plane->metres : std::nullopt;
  const double reach = std::max(findings.far_m, surface ? surface->distance_m : 0);
  plot_->setVisible(findings.camera && reach > 0);
  if (!findings.camera) return caption_->setText("This needs a calibration (Ctrl+B), or its file.");
  if (reach == 0) return caption_->setText("No pixel has a depth.");
  caption_->setText("What an error of disparity is worth at each distance.");

  // A round end keeps the axis still while a slider moves.
  const double far = round_step(1.1 * reach);
  const double per_metre = depth_step(*findings.camera, far, 1) < 0.5 ? 1000 : 1;
  const auto curve = [&](double pixels, const QString& label, QColor color) {
    constexpr int kSteps = 50;
    LinePlot::Curve line{{}, color, label};
    for (int step = 0; step <= kSteps; ++step) {
      const double depth = far * step / kSteps;
      line.points << QPointF(depth, per_metre * depth_step(*findings.camera, depth, pixels));
    }
    return line;
  };
  const QColor grey(140, 140, 146);
  std::vector<LinePlot::Mark> marks;
  if (surface) marks.push_back({surface->distance_m, grey, {}, Qt::DashLine});
  plot_->show_curves(
      {curve(1, "1 px", grey),
       findings.plane ? curve(findings.plane->rms_px, "measured RMS", {}) : curve(0.25, "¼ px", {})},
      {"distance (m)"}, {per_metre > 1 ? "mm" : "m"}, marks);
}

}  // namespace vergence
