#include "ui/features/tune/sweep_page.h"

#include <QFormLayout>
#include <QLabel>

#include "ui/features/tune/axis_form.h"
#include "ui/features/tune/controls.h"
#include "ui/features/tune/sweep_plot.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {
namespace {

constexpr int kCurvePoints = 21;
constexpr int kMapPoints = 9;

/// Describes a point, as in "P1 20, P2 140: 4.82 %".
QString sweep_point_text(const Sweep& sweep, size_t point, const ScoreKind& kind) {
  QStringList settings;
  for (size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    const Parameter& parameter = *sweep.axes[axis].parameter;
    settings << to_qt(parameter.label) + " " + value_label(parameter, sweep.value_on(axis, point));
  }
  const std::optional<Measurement>& measurement = sweep.points[point];
  const bool has_failed = measurement && !measurement->failure.empty();
  return settings.join(", ") + ": " +
         (has_failed ? to_qt(measurement->failure) : kind.text(sweep.score_at(point, kind)));
}

}  // namespace

SweepPage::SweepPage(Workbench& workbench)
    : ToolPage(workbench, "sweep", "Sweep"),
      score_(make_score_menu("sweep_score", workbench.input(), true)),
      plot_(new SweepPlot),
      legend_(make_note("sweep_legend")),
      proxy_note_(make_note("sweep_proxy")) {
  auto* form = new QFormLayout;
  form->setVerticalSpacing(4);
  column().insertLayout(1, form);
  first_ = new AxisForm(*form, "sweep_first", "Vary", false);
  second_ = new AxisForm(*form, "sweep_second", "and", true);
  form->addRow("Score", score_);
  column().insertWidget(2, plot_, 1);
  column().insertWidget(3, legend_);
  column().insertWidget(4, proxy_note_);
  first_->set_count(kCurvePoints);
  second_->set_count(kMapPoints);

  for (AxisForm* axis : {first_, second_})
    connect(axis, &AxisForm::parameter_chosen, this, &SweepPage::refresh);
  connect(&workbench, &Workbench::flat_region_changed, this, &SweepPage::refresh);
  connect(score_, &QComboBox::activated, this, &SweepPage::refresh);
  connect(plot_, &SweepPlot::marked_point_changed, this, &SweepPage::refresh);
  connect(plot_, &SweepPlot::chosen, this, [this, &model = workbench.model()](size_t point) {
    model.replace_by_tuned(plot_->sweep()->parameters_at(point, model.parameters()), "Sweep");
  });
}

const Parameter* SweepPage::first_parameter() const {
  return first_->parameter();
}

void SweepPage::update_forms() {
  const Parameters& parameters = workbench().model().parameters();
  first_->offer(parameters, nullptr);
  second_->offer(parameters, first_->parameter());
  const bool is_map = second_->parameter() != nullptr;
  if (std::exchange(is_map_, is_map) != is_map) first_->set_count(is_map ? kMapPoints : kCurvePoints);
}

void SweepPage::sweep(const Parameter& parameter, bool as_second) {
  update_forms();
  if (!as_second) first_->choose(&parameter);
  second_->choose(as_second && first_->parameter() != &parameter ? &parameter : nullptr);
  start();
}

DeviceJob::Work SweepPage::prepare() {
  update_forms();
  swept_under_ = conditions_of(workbench());
  const Parameters& parameters = swept_under_.parameters;
  std::vector<SweepAxis> axes = {first_->axis(parameters)};
  if (is_map_) axes.push_back(second_->axis(parameters));
  sweep_ = std::make_shared<Sweep>(parameters, axes);
  return [this, plan = *sweep_, under = swept_under_](const DeviceJob::Context& job) {
    job.deliver([this, key = usual_score({{*under.frame, {}, {}}})] { usual_score_ = key; });
    plan.measure(job.device, {{*under.frame, {}, under.frame->input}, under.holes, under.flat_region},
                 [&](size_t point, const Measurement& measurement) {
                   job.deliver([this, point, measurement] {
                     sweep_->points[point] = measurement;
                     refresh();
                   });
                 });
  };
}

const ScoreKind& SweepPage::kind() const {
  const std::string chosen = chosen_score(*score_);
  return score_kind(chosen.empty() ? usual_score_ : chosen);
}

QString SweepPage::legend() const {
  const auto line = [this](const QString& title, std::optional<size_t> point, const QString& otherwise) {
    return point ? title + sweep_point_text(*sweep_, *point, kind()) : otherwise;
  };
  const std::optional<size_t> present = sweep_->point_of(workbench().model().parameters());
  return line("★ Best: ", sweep_->best(kind()), "★ Best: none yet") + "\n" +
         line("○ Now: ", present, "○ Now: on no point of the sweep") + "\n" +
         line("Go to ", plot_->marked_point(), "Click a point to go there.");
}

QStringList SweepPage::changes_since() const {
  Conditions now = conditions_of(workbench());
  const Conditions& then = swept_under_;
  if (now.frame->index != then.frame->index) return {"the frame"};
  for (const SweepAxis& axis : sweep_->axes) now.parameters.copy(*axis.parameter, then.parameters);
  QStringList changes = changes_between(then, now);
  // A frame is read anew on coming back to it, so the truth is told by its files.
  const auto files_of = [](const SharedTruth& truth) {
    return truth ? truth->files.paths() : std::vector<Path>();
  };
  if (files_of(now.frame->truth) != files_of(then.frame->truth)) changes << "the truth";
  if (kind().key == kPlaneScore && now.flat_region != then.flat_region) changes << "the region";
  return changes;
}

ToolPage::Status SweepPage::show_state() {
  update_forms();
  plot_->show_sweep(sweep_, kind(), workbench().model().parameters());
  show_note(*legend_, sweep_ ? legend() : "");
  show_note(*proxy_note_, sweep_ && kind().key == kProxyScore ? kProxyNote : "");
  if (kind().key == kPlaneScore && workbench().flat_region().empty())
    return {.warning = "This score needs a flat surface. Outline one in the picture, with Shift held."};
  const SharedFrame& frame = workbench().input().frame();
  if (kind().key == kFlickerScore && frame && frame->index == 0)
    return {.warning = "Flicker compares a frame with the one before, so go to a later frame."};
  if (!sweep_) return {};

  Status status{0, static_cast<int>(sweep_->points.size()), "%v of %m", out_of_date_text(changes_since())};
  QStringList failures;
  for (const std::optional<Measurement>& point : sweep_->points) {
    if (point) ++status.done;
    if (point && !point->failure.empty()) failures << to_qt(point->failure);
  }
  if (!status.warning.isEmpty()) return status;
  if (!failures.isEmpty()) {
    status.warning = QString("%1 of the points failed. ").arg(failures.size()) + failures.front();
  } else if (!job().is_running() && status.done < status.total) {
    status.warning = QString("Stopped after %1 of %2 points.").arg(status.done).arg(status.total);
  }
  return status;
}

}  // namespace vergence
