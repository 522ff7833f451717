#include "ui/features/tune/frames_page.h"

#include <QLabel>
#include <QVBoxLayout>

#include "app/jobs/frame_loop.h"
#include "ui/features/tune/controls.h"
#include "ui/features/tune/frame_table.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {
namespace {

void score_every_frame(Device& device, const Conditions& conditions,
                       const std::function<void(const FrameScore&)>& report) {
  const SharedInput& input = conditions.frame->input;
  Pipeline pipeline(device);
  const auto match = [&](const OpenFrame& frame, const Parameters& parameters) {
    device.throw_if_cancelled();
    return pipeline.match(frame.pair, parameters);
  };
  const auto score = [&](const FrameOutcome& outcome) {
    Measurement measurement{.failure = to_qt(outcome.failure)};
    if (outcome.result) {
      // The frame in the window may have truth that the user opened.
      const SharedFrame& frame = outcome.index == conditions.frame->index ? conditions.frame : outcome.frame;
      measurement = measure_result(*outcome.result, frame->truth, conditions.holes);
    }
    report({outcome.index, to_qt(input->source()->describe(outcome.index).name), measurement});
  };
  const Settings settings{conditions.parameters, conditions.range_policy};
  for_each_frame({.input = input,
                  .indices = frames_between(0, input->size() - 1),
                  .settings = settings,
                  .match = match,
                  .report = score,
                  .accepts_faults = true});
}

}  // namespace

FramesPage::FramesPage(Workbench& workbench)
    : ToolPage(workbench, "frame_scores", "Score All Frames"),
      table_(new FrameTable),
      note_(make_note("frame_scores_note")) {
  // Above the warning, so that no row moves from under the pointer when that appears.
  column().insertWidget(1, table_, 1);
  column().insertWidget(2, note_);
  column().addStretch();
  table_->hide();

  InputModel& input = workbench.input();
  connect(table_, &FrameTable::frame_chosen, &input, [&input](size_t index) {
    input.playhead().set_playing(false);
    input.playhead().seek(index);
  });
  connect(table_, &FrameTable::failure_chosen, &workbench, &Workbench::noticed);
  connect(&input.playhead(), &Playhead::changed, this,
          [this, &input] { table_->show_frame(input.playhead().position()); });
  connect(&input, &InputModel::truth_changed, this, [this] {
    truth_has_changed_ = true;
    refresh();
  });
}

QString FramesPage::disabled_reason() const {
  if (workbench().input().playhead().count() < 2)
    return "This needs a data set or a sequence; open a folder.";
  return ToolPage::disabled_reason();
}

bool FramesPage::is_complete() const {
  return scored_under_ && std::cmp_equal(table_->frame_count(), scored_under_->frame->input->size());
}

void FramesPage::start_if_needed() {
  if (!(is_complete() || job().is_running()) || !changes_since().isEmpty()) start();
}

DeviceJob::Work FramesPage::prepare() {
  const Conditions conditions = conditions_of(workbench());
  const bool is_comparable = is_complete() && !truth_has_changed_ && scored_under_->holes == conditions.holes;
  table_->restart(is_comparable);
  scored_under_ = conditions;
  truth_has_changed_ = false;
  return [this, conditions](const DeviceJob::Context& job) {
    job.deliver([this, key = usual_score({{*conditions.frame, {}}})] { table_->sort_worst_first(key); });
    score_every_frame(job.device, conditions, [&](const FrameScore& score) {
      job.deliver([this, score] {
        table_->add(score);
        if (score.index == workbench().input().playhead().position()) table_->show_frame(score.index);
        refresh();
      });
    });
  };
}

QStringList FramesPage::changes_since() const {
  if (!scored_under_) return {};
  Conditions now = conditions_of(workbench());
  // Where each frame brings its own range, the one in the panel is only the present frame's.
  if (now.range_policy != RangePolicy::Fixed) now.parameters.set_range(scored_under_->parameters.range());
  QStringList changes = changes_between(*scored_under_, now);
  if (now.range_policy != scored_under_->range_policy && !changes.contains("the range"))
    changes << "the range";
  if (truth_has_changed_) changes << "the truth";
  return changes;
}

ToolPage::Status FramesPage::show_state() {
  table_->setVisible(scored_under_.has_value());
  if (!scored_under_) {
    note_->setText("Matches every frame with your parameters, and lists the worst first.");
    return {};
  }
  QString note = "Click a row to go to its frame.";
  if (table_->shows_proxy())
    note += " Without truth there is only the proxy, which ranks frames only roughly.";
  note_->setText(note);
  Status status{table_->frame_count(), static_cast<int>(scored_under_->frame->input->size()), "%v of %m",
                out_of_date_text(changes_since())};
  if (status.warning.isEmpty() && !job().is_running() && !is_complete())
    status.warning = QString("Stopped after %1 of %2 frames.").arg(status.done).arg(status.total);
  return status;
}

}  // namespace vergence
