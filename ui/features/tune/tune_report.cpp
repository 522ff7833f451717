#include "ui/features/tune/tune_report.h"

#include <QLabel>
#include <QVBoxLayout>

#include "app/compare/snapshot.h"
#include "ui/features/tune/conditions.h"
#include "ui/features/tune/controls.h"
#include "ui/model/text.h"
#include "ui/widgets/line_plot.h"

namespace vergence {
namespace {

QPolygonF best_score_steps(const TuneState& state) {
  QPolygonF steps;
  for (const cv::Point2d& point : state.history) {
    if (!steps.isEmpty()) steps << QPointF(point.x, steps.back().y());
    steps << QPointF(point.x, point.y);
  }
  if (!steps.isEmpty()) steps << QPointF(state.seconds, steps.back().y());
  return steps;
}

QString before_after_row(const QString& what, const QString& before, const QString& after) {
  return "<tr><td width=100%>" + what + "</td><td align=right nowrap>" + before +
         "</td><td align=right nowrap>&nbsp;&nbsp;&nbsp;<b>" + after + "</b></td></tr>";
}

QString before_after_table(const TuneProgress& progress) {
  const TuneState& state = progress.state;
  const ScoreKind& kind = *progress.kind;
  const auto frames = [](size_t count) { return count == 1 ? "1 frame" : QString("%1 frames").arg(count); };
  QString rows = before_after_row("", "before", progress.is_final ? "after" : "so far");
  const QString tuned_on =
      state.tuned_on.size() + state.held_out.size() > 1 ? ", " + frames(state.tuned_on.size()) : "";
  rows += before_after_row("<b>" + kind.label + tuned_on + "</b>", kind.text(state.before),
                           kind.text(state.after));
  if (state.held_out_before && state.held_out_after) {
    rows +=
        before_after_row("<b>" + kind.label + ", " + QString::number(state.held_out.size()) + " held out</b>",
                         kind.text(*state.held_out_before), kind.text(*state.held_out_after));
  }
  for (const Parameter* parameter : matching_differences(progress.start, state.best)) {
    rows +=
        before_after_row(to_qt(parameter->label), value_label(*parameter, progress.start.value(*parameter)),
                         value_label(*parameter, state.best.value(*parameter)));
  }
  return "<table width=100% cellspacing=0 cellpadding=1>" + rows + "</table>";
}

QString scene_names_tooltip(const TuneState& state) {
  const auto list = [](const std::vector<std::string>& names) { return to_qt_list(names).join(", "); };
  return tooltip_of("Tuned on: " + list(state.tuned_on) +
                    (state.held_out.empty() ? "" : "\nHeld out: " + list(state.held_out)));
}

QString tune_verdict(const TuneProgress& progress) {
  if (!progress.is_final) return {};
  const TuneState& state = progress.state;
  const QString effort = QString(" %1 in %2 s.")
                             .arg(state.trials == 1 ? "1 trial" : QString("%1 trials").arg(state.trials))
                             .arg(std::ceil(state.seconds));
  constexpr int kFewTrials = 20;
  if (!progress.has_improved()) {
    return "Nothing was better, so nothing has changed." + effort +
           (state.trials < kFewTrials ? " That is few; give it more time." : "");
  }
  return "Applied; Ctrl+Z takes it back." + effort +
         (state.held_out.empty() ? " What suits one pair may not suit another." : "");
}

}  // namespace

bool TuneProgress::is_worse_when_held_out() const {
  return state.held_out_before && state.held_out_after &&
         kind->is_better(*state.held_out_before, *state.held_out_after);
}

TuneReport::TuneReport()
    : plot_(new LinePlot), table_(make_note("tune_changes")), verdict_(make_note("tune_verdict")) {
  plot_->setObjectName("tune_plot");
  plot_->setAccessibleName("The best score against time");
  plot_->setFixedHeight(9 * fontMetrics().height());
  table_->setTextFormat(Qt::RichText);
  table_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 4, 6);
  layout->addWidget(plot_);
  layout->addWidget(table_);
  layout->addWidget(verdict_);
}

void TuneReport::show_progress(const TuneProgress& progress) {
  const double end = progress.is_final ? progress.state.seconds : progress.budget_seconds;
  plot_->show_curves({{best_score_steps(progress.state)}}, {.title = "seconds", .includes = {0, end}},
                     {.title = "best " + progress.kind->title()});
  table_->setText(before_after_table(progress));
  table_->setToolTip(scene_names_tooltip(progress.state));
  show_note(*verdict_, tune_verdict(progress));
}

}  // namespace vergence
