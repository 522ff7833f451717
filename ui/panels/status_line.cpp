#include "ui/panels/status_line.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "ui/model/pixel_text.h"
#include "ui/model/score_text.h"
#include "ui/model/stixel_text.h"
#include "ui/model/text.h"
#include "ui/panels/export_progress.h"
#include "ui/panels/widgets.h"

namespace vergence {
namespace {

QLabel* make_status_label(const char* name) {
  QLabel* label = make_plain_label(name);
  label->setContentsMargins(8, 0, 8, 0);
  return label;
}

}  // namespace

StatusLine::StatusLine(Workbench& workbench, const Viewport& viewport, const Viewport& superres_viewport)
    : workbench_(workbench),
      viewport_(viewport),
      superres_viewport_(superres_viewport),
      readout_(make_status_label("readout")),
      score_(make_status_label("score")),
      zoom_(make_status_label("zoom")),
      timing_(make_status_label("timing")),
      progress_(make_progress()) {
  setSizeGripEnabled(false);
  setMinimumHeight(progress_->sizeHint().height() + 6);
  readout_->setMinimumWidth(1);
  addWidget(readout_, 1);
  addPermanentWidget(progress_);
  addPermanentWidget(new ExportProgress(workbench.frame_exporter()));
  addPermanentWidget(score_);
  addPermanentWidget(zoom_);
  addPermanentWidget(timing_);
  progress_->hide();

  // Short work would only make the progress bar flicker.
  progress_delay_.setSingleShot(true);
  connect(&progress_delay_, &QTimer::timeout, progress_, &QWidget::show);

  for (const Viewport* each : {&viewport, &superres_viewport}) {
    connect(each, &Viewport::cursor_moved, this, &StatusLine::show_pixel);
    connect(each, &Viewport::moved, this, &StatusLine::show_zoom);
  }
  connect(&workbench, &Workbench::view_settings_changed, this, &StatusLine::show_result);
  connect(&workbench.superres(), &SuperresModel::shown_changed, this, [this] {
    if (workbench_.superres().shown()->is_final()) progress_delay_.stop();
    show_result();
  });
  connect(&workbench, &Workbench::busy_changed, this, &StatusLine::show_progress);
  connect(&workbench, &Workbench::saved, this,
          [this](const QString& sentence) { showMessage(sentence, 5000); });
  connect(&workbench.input(), &InputModel::frame_changed, this, &StatusLine::show_rectification);
  connect(&workbench.input(), &InputModel::opened, this, [this] { rectification_.clear(); });
  connect(&workbench, &Workbench::shown_changed, this, [this] {
    progress_->hide();
    progress_delay_.stop();
    show_result();
  });
  connect(&workbench, &Workbench::device_opened, this, [this](const QString& notice) {
    device_notice_ = notice;
    show_pixel();
  });
}

QWidget* StatusLine::make_progress() {
  auto* bar = new QProgressBar;
  bar->setRange(0, 0);
  bar->setFixedSize(120, 10);
  bar->setTextVisible(false);
  bar->setAccessibleName("Working");
  auto* cancel = new QToolButton;
  cancel->setText("Cancel");
  cancel->setAutoRaise(true);
  connect(cancel, &QToolButton::clicked, &workbench_, &Workbench::cancel);

  auto* progress = new QWidget;
  auto* layout = new QHBoxLayout(progress);
  layout->setContentsMargins({});
  layout->addWidget(bar);
  layout->addWidget(cancel);
  return progress;
}

void StatusLine::show_result() {
  show_pixel();
  show_score();
  show_zoom();
  show_timing();
}

void StatusLine::show_pixel() {
  const std::optional<QPoint> pixel = viewport().cursor();
  if (pixel && workbench_.shows_superres())
    return readout_->setText(describe_superres_pixel(*workbench_.superres().shown(), *pixel));
  if (!pixel || !workbench_.shown()) return readout_->setText(device_notice_);
  const Presentation& shown = *workbench_.shown();
  if (shown.stixel_plots && !viewport_.cursor_is_in_right_view())
    return readout_->setText(describe_stixel(*shown.result->stixels, *pixel));
  readout_->setText(describe_pixel(*shown.pictured, *pixel, viewport_.cursor_is_in_right_view(),
                                   shown.pictured_evaluation));
}

void StatusLine::show_rectification() {
  const QString sentence = to_qt(workbench_.input().frame()->rectification);
  // Super-resolution takes the frames as they were recorded.
  if (std::exchange(rectification_, sentence) != sentence && !workbench_.shows_superres())
    showMessage(sentence, 8000);
}

void StatusLine::show_score() {
  const SharedEvaluation evaluation =
      workbench_.shown() && !workbench_.shows_superres() ? workbench_.shown()->evaluation : nullptr;
  score_->setVisible(evaluation != nullptr);
  score_->setEnabled(!workbench_.shows_preview());
  if (!evaluation) return score_->clear();
  const Metric& metric = kMetrics.front();
  score_->setText(to_qt(metric.label) + " " + score_text(metric, evaluation->scores.headline()));
  score_->setToolTip(tooltip_of(to_qt(metric.help) +
                                (evaluation->scores.non_occluded ? ", among the non-occluded ones" : "")));
}

void StatusLine::show_zoom() {
  if (workbench_.shows_superres() ? !workbench_.superres().shown() : !workbench_.shown())
    return zoom_->clear();
  if (workbench_.view_settings().view == View::Cloud) return zoom_->clear();
  const QSize size = viewport().image_size();
  zoom_->setText(QString("%1×%2 at %3 %")
                     .arg(size.width())
                     .arg(size.height())
                     .arg(qRound(100 * viewport().zoom() * devicePixelRatioF())));
}

void StatusLine::show_timing() {
  if (workbench_.shows_superres()) return show_superres_timing();
  if (!workbench_.shown()) return timing_->clear();
  const MatchResult& result = *workbench_.shown()->result;
  const bool is_left_behind = !workbench_.is_busy() && !workbench_.is_up_to_date();
  const QString time =
      std::ranges::all_of(result.stages, &StageTime::cached) ? "cached" : milliseconds_text(result.total_ms);
  const QString manner = result.reduction > 1 ? " for the preview"
                         : result.strips > 1  ? QString(" in %1 strips").arg(result.strips)
                                              : "";
  timing_->setText(is_left_behind ? "Showing an earlier result; F5 matches again"
                                  : to_qt(result.device) + " · " + time + manner);
  QStringList lines;
  for (const StageTime& stage : result.stages) {
    lines << to_qt(stage.name) + ": " + (stage.cached ? "cached" : milliseconds_text(stage.milliseconds));
  }
  timing_->setToolTip(tooltip_of(lines.join('\n')));
}

void StatusLine::show_superres_timing() {
  const SharedSuperresPicture& shown = workbench_.superres().shown();
  timing_->setToolTip({});
  if (shown && !workbench_.is_busy() && !workbench_.is_up_to_date())
    return timing_->setText("Not solved to the end; F5 solves again");
  if (!shown || !shown->result) return timing_->clear();
  const SuperresResult& result = *shown->result;
  timing_->setText(to_qt(result.device) + " · motion " + milliseconds_text(result.motion_ms) + " · solve " +
                   milliseconds_text(result.solve_ms));
}

void StatusLine::show_progress() {
  if (!workbench_.is_busy()) {
    progress_delay_.stop();
    progress_->hide();
    show_timing();
  } else if (!progress_delay_.isActive()) {
    progress_delay_.start(workbench_.input().playhead().is_playing() ? 2000 : 300);
  }
}

}  // namespace vergence
