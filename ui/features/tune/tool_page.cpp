#include "ui/features/tune/tool_page.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/features/tune/controls.h"
#include "ui/model/workbench.h"

namespace vergence {

ToolPage::ToolPage(Workbench& workbench, const QString& name, const QString& verb)
    : workbench_(workbench),
      verb_(verb),
      job_(new DeviceJob(workbench, this)),
      column_(new QVBoxLayout(this)),
      button_(new QPushButton(verb)),
      progress_(new QProgressBar),
      warning_(make_note(name + "_warning")) {
  setObjectName(name);
  button_->setObjectName(name + "_start");
  button_->setAutoDefault(true);  // For Return.
  button_->setEnabled(false);
  button_->setMinimumWidth(
      std::max(button_->sizeHint().width(), fontMetrics().horizontalAdvance("Stopping…") + 20));
  setFocusProxy(button_);
  progress_->setObjectName(name + "_progress");
  progress_->setAccessibleName(verb + " progress");
  warning_->setMargin(5);
  // Translucent, so that it suits both themes.
  QPalette amber;
  amber.setColor(QPalette::Window, {240, 180, 40, 70});
  warning_->setPalette(amber);
  warning_->setAutoFillBackground(true);

  auto* line = new QHBoxLayout;
  line->addWidget(button_);
  line->addWidget(progress_, 1);
  line->addStretch();
  column_->setContentsMargins(8, 8, 8, 6);
  column_->addLayout(line);
  column_->addWidget(warning_);
  progress_->hide();
  warning_->hide();

  connect(button_, &QPushButton::clicked, this, [this] { job_->is_running() ? interrupt() : start(); });
  connect(job_, &DeviceJob::changed, this, &ToolPage::refresh);
  connect(&workbench.model(), &ParameterModel::changed, this, &ToolPage::refresh);
  connect(&workbench, &Workbench::view_settings_changed, this, &ToolPage::refresh);
  connect(&workbench.input(), &InputModel::frame_changed, this, &ToolPage::refresh);
  connect(&workbench.input(), &InputModel::truth_changed, this, &ToolPage::refresh);
  connect(&workbench.input(), &InputModel::opened, this, [this] {
    job_->cancel();
    forget();
  });
}

QString ToolPage::disabled_reason() const {
  return workbench_.input().has_one_view() ? kNeedsTwoViews : "";
}

void ToolPage::start() {
  if (workbench_.input().frame() && disabled_reason().isEmpty()) job_->start(prepare());
}

void ToolPage::refresh() {
  if (!isVisible() || !workbench_.input().frame()) return;
  const Status status = show_state();
  const bool is_running = job_->is_running();
  const QString in_the_way = is_running ? "" : disabled_reason();
  button_->setText(job_->is_stopping() ? "Stopping…" : is_running ? "Stop" : verb_);
  button_->setEnabled(in_the_way.isEmpty());
  progress_->setVisible(is_running);
  progress_->setRange(0, status.total);
  progress_->setValue(std::min(status.done, status.total));
  progress_->setFormat(status.progress);
  show_note(*warning_, in_the_way.isEmpty() ? status.warning : in_the_way);
}

void ToolPage::showEvent(QShowEvent* event) {
  refresh();
  QWidget::showEvent(event);
}

}  // namespace vergence
