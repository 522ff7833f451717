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
  /// Starts the job, unless the tool cannot work on this input.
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

  /// Says why the tool cannot start, or returns nothing if it can.
  virtual QString disabled_reason() const;
  /// Returns the work to run. It can outlive the page, so only its deliveries may use the page.
  virtual DeviceJob::Work prepare() = 0;
  virtual void interrupt() { job_->cancel(); }
  /// Forgets the results, because another input has been opened.
  virtual void forget() = 0;
  /// Brings the page's own parts up to date. It is called only while an input is open.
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
