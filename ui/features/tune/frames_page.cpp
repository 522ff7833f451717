#include "ui/features/tune/frames_page.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/core/failure.h"
#include "app/jobs/safeguards.h"
#include "app/params/presets.h"
#include "ui/features/tune/controls.h"
#include "ui/features/tune/frame_table.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {
FramesPage::FramesPage(Workbench& workbench, Snapshots& snapshots)
    : ToolPage(workbench, "frame_scores", "Score All Frames"),
      snapshots_(snapshots),
      table_(new FrameTable),
      note_(make_note("frame_scores_note")),
      export_(new QPushButton("Export Table…")) {
  // Above the warning, so that no row moves from under the pointer when that appears.
  column().insertWidget(1, table_, 1);
  column().insertWidget(2, note_);
  column().insertWidget(3, export_, 0, Qt::AlignLeft);
  column().addStretch();
  export_->setObjectName("export_table");
  connect(export_, &QPushButton::clicked, this, &FramesPage::ask_to_export_table);
  connect(&snapshots, &Snapshots::changed, this, &FramesPage::refresh);
  table_->hide();

  InputModel& input = workbench.input();
  connect(table_, &FrameTable::frame_chosen, &input, [&input](size_t index) {
    input.playhead().set_playing(false);
    input.playhead().seek(index);
  });
  connect(table_, &FrameTable::failure_chosen, &workbench,
          [&workbench](const QString& failure) { emit workbench.noticed(failure); });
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
  methods_ = methods_among(snapshots_.all());
  QStringList names;
  for (const SharedSnapshot& method : methods_) names << to_qt(method->name);
  table_->restart(is_comparable, conditions.frame->truth ? names : QStringList(),
                  to_qt(method_name(conditions.parameters)));
  scored_under_ = conditions;
  truth_has_changed_ = false;
  return [this, conditions, methods = methods_](const DeviceJob::Context& job) {
    job.deliver([this, key = usual_score({{*conditions.frame, {}, {}}})] { table_->sort_worst_first(key); });
    score_every_frame(job.device, conditions, methods, [&](const FrameScore& score) {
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
  if (scored_under_->frame->truth && methods_ != methods_among(snapshots_.all())) changes << "the snapshots";
  return changes;
}

void FramesPage::ask_to_export_table() {
  const Path file = to_path(ask_where_to_save(*this, "Export Table", "scores",
                                              {"CSV (*.csv)", "Markdown (*.md)", "LaTeX (*.tex)"}));
  if (file.empty() || !is_complete()) return;
  const std::string failure = failure_of([&] {
    check_outputs({file}, files_in_use(*workbench().input().frame(), workbench().settings()));
    write_file(file, encode_method_table(file, table_->methods(), table_->sorted_metric()));
  });
  if (!failure.empty()) return emit workbench().failed(to_qt(failure));
  emit workbench().saved(to_qt("Saved " + in_quotes(file) + "."));
}

ToolPage::Status FramesPage::show_state() {
  export_->setVisible(is_complete() && table_->has_truth());
  table_->setVisible(scored_under_.has_value());
  if (!scored_under_) {
    note_->setText(
        "Matches every frame with your parameters, and lists the worst first. With ground truth, each "
        "snapshot that is a setting or a folder gets a column too.");
    return {};
  }
  QString note = "Click a row to go to its frame.";
  if (table_->shows_proxy())
    note += " Without truth there is only the proxy, which ranks frames only roughly.";
  const MethodTable methods = is_complete() ? table_->methods() : MethodTable();
  for (const MethodScores& method : methods.methods) {
    const QStringList missing = to_qt_list(methods.scenes_missing_from(method));
    if (missing.isEmpty()) continue;
    note +=
        QString(" The mean of '%1' lacks %2 of %3 frames: %4%5")
            .arg(to_qt(method.name), QString::number(missing.size()), QString::number(methods.scenes.size()),
                 missing.mid(0, 8).join(", "), missing.size() > 8 ? "…" : ".");
  }
  note_->setText(note);
  Status status{table_->frame_count(), static_cast<int>(scored_under_->frame->input->size()), "%v of %m",
                out_of_date_text(changes_since())};
  if (status.warning.isEmpty() && !job().is_running() && !is_complete())
    status.warning = QString("Stopped after %1 of %2 frames.").arg(status.done).arg(status.total);
  return status;
}

}  // namespace vergence
