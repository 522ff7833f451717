#include "ui/panels/status_line.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "ui/model/pixel_text.h"
#include "ui/model/text.h"
#include "ui/panels/export_progress.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {
namespace {

QLabel* make_status_label(const char* name) {
  QLabel* label = make_plain_label(name);
  label->setContentsMargins(8, 0, 8, 0);
  return label;
}

}  // namespace

StatusLine::StatusLine(Workbench& workbench, const Viewport& viewport)
    : workbench_(workbench),
      viewport_(&viewport),
      readout_(make_status_label("readout")),

      zoom_(make_status_label("zoom")),
      timing_(make_status_label("timing")),
      progress_(make_progress()) {
  setSizeGripEnabled(false);
  setMinimumHeight(progress_->sizeHint().height() + 6);
  readout_->setMinimumWidth(1);
  // As a permanent widget it is not covered by messages, which the window shows over the picture instead.
  addPermanentWidget(readout_, 1000);
  addPermanentWidget(progress_);
  addPermanentWidget(new ExportProgress(workbench.frame_exporter()));

  addPermanentWidget(zoom_);
  addPermanentWidget(timing_);
  progress_->hide();

  // Short work would only make the progress bar flicker.
  progress_delay_.setSingleShot(true);
  connect(&progress_delay_, &QTimer::timeout, progress_, &QWidget::show);

  connect(&workbench, &Workbench::frame_shown, this, [this](const SharedFrame&, bool is_final) {
    if (is_final) progress_delay_.stop();
    show_result();
  });
  connect(&workbench, &Workbench::busy_changed, this, &StatusLine::show_progress);
  connect(&workbench, &Workbench::saved, this,
          [this](const QString& sentence) { showMessage(sentence, 5000); });
  connect(&workbench.input(), &InputModel::frame_changed, this, &StatusLine::show_rectification);
  connect(&workbench.input(), &InputModel::opened, this, [this] { rectification_.clear(); });
  connect(&workbench, &Workbench::shown_changed, progress_, &QWidget::hide);
  connect(&workbench, &Workbench::device_opened, this, [this](const QString& notice) {
    device_notice_ = notice;
    if (!notice.isEmpty()) showMessage(notice, 5000);
  });
}

void StatusLine::set_viewport(const Viewport& viewport) {
  std::exchange(viewport_, &viewport)->disconnect(this);
  connect(viewport_, &Viewport::cursor_moved, this, &StatusLine::show_pixel);
  connect(viewport_, &Viewport::moved, this, &StatusLine::show_zoom);
  show_result();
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

  show_zoom();
  show_timing();
}

void StatusLine::show_pixel() {
  const std::optional<QPoint> pixel = viewport_->cursor();
  if (pixel && !workbench_.is_matching()) return readout_->setText(workbench_.task()->describe_pixel(*pixel));
  if (!pixel || !workbench_.shown()) return readout_->clear();
  const Presentation& shown = *workbench_.shown();
  const bool in_right_view = viewport_->cursor_is_in_right_view();
  const auto describe = in_right_view ? nullptr : shown.settings.view->describe_pixel;
  const QString own = describe != nullptr ? describe(shown, *pixel) : QString();
  readout_->setText(own.isEmpty()
                        ? describe_pixel(*shown.pictured, *pixel, in_right_view, shown.pictured_evaluation)
                        : own);
}

void StatusLine::show_rectification() {
  const QString sentence = to_qt(workbench_.input().frame()->rig->rectification);
  // A task takes the frames as they were recorded.
  if (std::exchange(rectification_, sentence) != sentence && workbench_.is_matching())
    showMessage(sentence, 8000);
}

void StatusLine::show_zoom() {
  const bool has_picture =
      workbench_.is_matching() ? workbench_.shown() != nullptr : workbench_.task()->has_picture();
  if (!has_picture || !workbench_.view_settings().view->shows_image) return zoom_->clear();
  const QSize size = viewport_->image_size();
  zoom_->setText(QString("%1×%2 at %3 %")
                     .arg(size.width())
                     .arg(size.height())
                     .arg(qRound(100 * viewport_->zoom() * devicePixelRatioF())));
}

void StatusLine::show_timing() {
  if (const ViewTask* task = workbench_.task()) {
    timing_->setToolTip({});
    return timing_->setText(task->timing_text());
  }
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
  if (!device_notice_.isEmpty()) lines << device_notice_;
  for (const StageTime& stage : result.stages) {
    lines << to_qt(stage.name) + ": " + (stage.cached ? "cached" : milliseconds_text(stage.milliseconds));
  }
  timing_->setToolTip(tooltip_of(lines.join('\n')));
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
