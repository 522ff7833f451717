#pragma once

#include <QWidget>

#include "ui/features/tune/device_job.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace vergence {

/// A tab of the Tuning dock: a button that starts and stops a job, its progress, and a line for a warning.
/// Its parts' object names begin with its own.
class ToolPage : public QWidget {
  Q_OBJECT

 public:
  /// Does nothing unless the input suits the tool.
  void start();
  DeviceJob& job() { return *job_; }

 protected:
  struct Status {
    int done = 0;
    int total = 1;
    QString progress{};
    QString warning{};
  };

  ToolPage(Workbench& workbench, const QString& name, const QString& verb);

  /// Why the tool cannot start, or nothing.
  virtual QString disabled_reason() const;
  /// The work can outlive the page, so only its deliveries may use the page.
  virtual DeviceJob::Work prepare() = 0;
  virtual void interrupt() { job_->cancel(); }
  /// Another input has opened.
  virtual void forget() = 0;
  /// Brings the page's own parts up to date. There is a frame.
  virtual Status show_state() = 0;

  void refresh();
  void showEvent(QShowEvent* event) override;
  Workbench& workbench() const { return workbench_; }
  QVBoxLayout& column() { return *column_; }

 private:
  Workbench& workbench_;
  QString verb_;
  DeviceJob* job_;
  QVBoxLayout* column_;
  QPushButton* button_;
  QProgressBar* progress_;
  QLabel* warning_;
};

}  // namespace vergence
