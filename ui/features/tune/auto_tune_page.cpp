#include "ui/features/tune/auto_tune_page.h"

#include <QDeadlineTimer>
#include <QLabel>
#include <QScrollBar>
#include <QVBoxLayout>

#include "app/jobs/tune.h"
#include "ui/features/tune/conditions.h"
#include "ui/features/tune/controls.h"
#include "ui/features/tune/tune_options.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {
namespace {

std::vector<TrialScene> scenes_to_tune_on(const Conditions& conditions, bool all_frames,
                                          const FindingListener& left_out) {
  constexpr size_t kMostScenes = 8;
  const DisparityRange range = conditions.parameters.range();
  if (!all_frames) return {{*conditions.frame, range, conditions.frame->input}};
  const SharedInput& input = conditions.frame->input;
  std::vector<TrialScene> scenes = read_trial_scenes(
      input, spread_frames(*input, kMostScenes), {conditions.parameters, conditions.range_policy}, left_out);
  for (TrialScene& scene : scenes) {
    if (scene.frame.index == conditions.frame->index) scene.frame.truth = conditions.frame->truth;
  }
  return scenes;
}

void search(const TuneRequest& request, const DeviceJob::Context& job,
            const std::function<void(const TuneProgress&)>& on_progress) {
  const auto hand_over = [&](const TuneState& state, bool is_final) {
    on_progress({request.start, &score_kind(request.score), request.seconds, state, is_final});
  };
  QDeadlineTimer next_report(0);  // A GPU makes more trials than are worth showing.
  const auto report = [&](const TuneState& state) {
    if (!next_report.hasExpired()) return;
    next_report.setRemainingTime(100);
    hand_over(state, false);
  };
  hand_over(tune(job.device, request, report, job.stop), true);
}

}  // namespace

AutoTunePage::AutoTunePage(Workbench& workbench)
    : ToolPage(workbench, "tune", "Auto-tune"),
      introduction_(make_note("tune_introduction")),
      proxy_note_(make_note("tune_proxy")),
      report_(new TuneReport),
      options_(new TuneOptions(workbench.input())) {
  introduction_->setText(
      "Tries many settings, starting from yours, and applies the best. The options can stay as they are.");
  auto* content = new QWidget;
  auto* parts = new QVBoxLayout(content);
  parts->setContentsMargins({});
  for (QWidget* part : std::array<QWidget*, 4>{introduction_, proxy_note_, report_, options_})
    parts->addWidget(part);
  parts->addStretch();
  report_->hide();

  QScrollArea* scroll = make_scroll_column(content);
  column().addWidget(scroll, 1);

  connect(&job(), &DeviceJob::changed, scroll, [scroll] { scroll->verticalScrollBar()->setValue(0); });
  connect(options_, &TuneOptions::edited, this, &AutoTunePage::refresh);
  connect(&workbench.model(), &ParameterModel::drag_ended, this, &AutoTunePage::apply_if_due);
}

QString AutoTunePage::disabled_reason() const {
  if (options_->request(workbench().model().parameters()).keys.empty()) return "Tick a parameter to search.";
  return ToolPage::disabled_reason();
}

void AutoTunePage::forget() {
  progress_.reset();
  left_out_.clear();
  unapplied_.reset();
}

DeviceJob::Work AutoTunePage::prepare() {
  forget();
  const Conditions conditions = conditions_of(workbench());
  return [this, conditions, wish = options_->request(conditions.parameters),
          all_frames = options_->uses_all_frames()](const DeviceJob::Context& job) {
    TuneRequest request = wish;
    request.scenes = scenes_to_tune_on(conditions, all_frames, [&](const Finding& notice) {
      job.deliver([this, text = to_qt(notice.message)] { left_out_ << text; });
    });
    if (request.score.empty()) request.score = usual_score(request.scenes);
    search(request, job,
           [&](const TuneProgress& progress) { job.deliver([this, progress] { take(progress); }); });
  };
}

void AutoTunePage::take(const TuneProgress& progress) {
  progress_ = progress;
  if (progress.is_final && progress.has_improved()) unapplied_ = progress.state.best;
  apply_if_due();
  refresh();
}

void AutoTunePage::apply_if_due() {
  ParameterModel& model = workbench().model();
  if (!unapplied_ || model.is_dragging()) return;  // It would merge into the drag's undo step.
  Parameters tuned = with_values_of(model.parameters(), *unapplied_, &Parameter::is_for_matching);
  tuned.set_range(model.parameters().range());
  unapplied_.reset();
  model.replace_by_tuned(tuned, "Auto-tune");
}

ToolPage::Status AutoTunePage::show_state() {
  const Parameters& parameters = workbench().model().parameters();
  options_->follow(parameters);
  options_->setEnabled(!job().is_running());
  introduction_->setVisible(!progress_);
  report_->setVisible(progress_.has_value());
  const bool uses_proxy = progress_
                              ? progress_->kind->key == kProxyScore
                              : !workbench().truth() || options_->request(parameters).score == kProxyScore;
  show_note(*proxy_note_, !uses_proxy ? "" : workbench().truth() ? kProxyNote : kNoTruthNote);
  if (!progress_) return {.progress = "Starting…"};

  report_->show_progress(*progress_);
  const TuneState& state = progress_->state;
  Status status{static_cast<int>(10 * state.seconds), static_cast<int>(10 * progress_->budget_seconds)};
  status.progress = QString("trial %1, %2 s left")
                        .arg(state.trials)
                        .arg(std::max(0, (status.total - status.done + 9) / 10));
  QStringList warnings = left_out_;
  if (progress_->is_worse_when_held_out())
    warnings << "The frames that were held out got worse, so this setting may not carry over.";
  status.warning = warnings.join('\n');
  return status;
}

}  // namespace vergence
