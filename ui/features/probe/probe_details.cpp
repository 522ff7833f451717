#include "ui/features/probe/probe_details.h"

#include <QVBoxLayout>

#include "app/probe/verdict.h"
#include "ui/model/pixel_text.h"
#include "ui/model/text.h"
#include "ui/views/marker.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

QLabel* make_paragraph(const char* name) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::RichText);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignTop);
  return label;
}

LinePlot* make_probe_plot(const char* name, const QString& title) {
  auto* plot = new LinePlot;
  plot->setObjectName(name);
  plot->setAccessibleName(title);
  plot->setMinimumHeight(5 * plot->fontMetrics().height());
  plot->setMaximumHeight(14 * plot->fontMetrics().height());
  return plot;
}

QString verdict_markup(const Reading& reading, const QPalette& theme) {
  const Verdict verdict = judge(reading);
  QStringList tries;
  for (const Advice& advice : verdict.advice) {
    const Parameter& parameter = advice.key;
    tries << to_qt(advice.how)
                 .arg(QString("<a href='%1' style='color:%2'>%3&nbsp;▸&nbsp;%4</a>")
                          .arg(to_qt(parameter.key), link_color(theme).name(), to_qt(parameter.group),
                               to_qt(parameter.label)));
  }
  return QString("<b>%1</b> · %2<br>%3%4")
      .arg(to_qt(outcome_text(reading)), to_qt(outlier_class(reading.probe.outlier_class).name),
           to_qt(verdict.why), tries.isEmpty() ? "" : " Try " + tries.join(", or ") + ".");
}

/// Those that moved by more than half a pixel are bold.
QString values_markup(const PixelProbe& probe) {
  QStringList steps;
  float before = probe.values.front().disparity;
  for (const PixelProbe::Value& value : probe.values) {
    const QString number =
        std::isfinite(value.disparity) ? pixels_text(value.disparity).remove(".00") : "invalid";
    const QString step = QString(to_qt(value.stage) + ' ' + number).replace(' ', "&nbsp;");
    steps << (std::abs(value.disparity - std::exchange(before, value.disparity)) > 0.5F
                  ? "<b>" + step + "</b>"
                  : step);
  }
  return steps.join(" →&nbsp;");
}

QString earlier_markup(const PixelProbe& probe) {
  constexpr std::array kVerdicts = {"not seen", "looked different", "has moved", "outvoted", "used"};
  QStringList said;
  for (const auto& [disparity, verdict] : probe.earlier) {
    said << QString("−%1: %2%3")
                .arg(said.size() + 1)
                .arg(std::isfinite(disparity) ? pixels_text(disparity) + ' ' : "", kVerdicts.at(verdict))
                .replace(' ', "&nbsp;");
  }
  return said.isEmpty() ? "" : "<br>Earlier frames: " + said.join(" · ");
}

QPolygonF row_points(const cv::Mat1f& map, int y) {
  QPolygonF points;
  for (int x = 0; x < map.cols; ++x) points << QPointF(x, map(y, x));
  return points;
}

}  // namespace

ProbeDetails::ProbeDetails()
    : verdict_(make_paragraph("probe_verdict")),
      values_(make_paragraph("stage_values")),
      raw_(make_probe_plot("raw_costs", "Raw cost by disparity")),
      optimised_(make_probe_plot("optimised_costs", "Optimised cost by disparity")),
      patches_(new PatchView),
      row_(make_probe_plot("row_profile", "Disparity and truth along the row")) {
  verdict_->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  connect(verdict_, &QLabel::linkActivated, this, &ProbeDetails::parameter_wanted);
  values_->setToolTip("The pixel's disparity after each stage");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(5);
  layout->addWidget(verdict_);
  layout->addWidget(values_);
  layout->addWidget(raw_, 1);
  layout->addWidget(optimised_, 1);
  layout->addWidget(patches_);
  layout->addWidget(row_, 1);
  layout->addStretch();
}

void ProbeDetails::show_reading(const Reading& reading, const Presentation& shown) {
  verdict_->setText(verdict_markup(reading, palette()));
  values_->setText(values_markup(reading.probe) + earlier_markup(reading.probe));
  show_costs(reading);
  patches_->show_reading(reading, *shown.result->pair);
  show_row(reading, shown);
}

void ProbeDetails::show_costs(const Reading& reading) {
  const PixelProbe& probe = reading.probe;
  for (LinePlot* plot : {raw_, optimised_}) plot->setHidden(probe.costs.empty());
  const DisparityRange range = reading.parameters.range();
  const auto plot = [&](LinePlot& into, const QString& title, float PixelProbe::Cost::*cost,
                        bool has_legend) {
    LinePlot::Curve curve{
        .points = {}, .width = probe.has_candidates ? 7 : 1.5, .is_dotted = probe.has_candidates};
    for (const PixelProbe::Cost& each : probe.costs) curve.points << QPointF(each.disparity, each.*cost);
    std::vector<LinePlot::Mark> marks = {
        {1.0 * probe.winner, kWinnerColor, has_legend ? QString("winner %1").arg(probe.winner) : ""}};
    if (reading.has_truth())
      marks.push_back(
          {reading.truth, kTruthColor, has_legend ? "truth " + pixels_text(reading.truth) : "", Qt::DotLine});
    // Candidates lie close together, and the whole range would heap them up.
    LinePlot::Axis x{.is_integer = true};
    if (!probe.has_candidates) x.includes = {1.0 * range.min, 1.0 * range.max()};
    into.show_curves({curve}, x, {title}, marks);
  };
  plot(*raw_, probe.has_candidates ? "Data cost" : "Raw cost", &PixelProbe::Cost::raw, true);
  plot(*optimised_,
       probe.has_candidates ? "Belief, for each candidate disparity" : "Optimised cost, by disparity",
       &PixelProbe::Cost::optimised, false);
}

void ProbeDetails::show_row(const Reading& reading, const Presentation& shown) {
  const QPoint at = reading.turned(reading.pixel());
  const auto points_of = [&](const cv::Mat1f& map) {
    return row_points(line_through(map, reading.probe.pixel, reading.is_vertical), 0);
  };
  std::vector<LinePlot::Curve> curves;
  if (shown.evaluation)
    curves.push_back(
        {points_of(shown.evaluation->truth->disparity), kTruthColor.lighter(115), "truth", 4, true});
  const std::string& stage = shown.settings.stage;
  curves.push_back({points_of(shown.pictured->disparity), {}, stage.empty() ? "result" : to_qt(stage), 1.3});
  row_->show_curves(curves, {.is_integer = true, .includes = {0, reading.image_width - 1.0}},
                    {QString("Disparity in %1 %2").arg(reading.is_vertical ? "column" : "row").arg(at.y())},
                    {{1.0 * at.x(), kWinnerColor}});
}

}  // namespace vergence
