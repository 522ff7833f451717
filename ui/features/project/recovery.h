#pragma once

#include "ui/features/project/autosave_folder.h"
#include "ui/features/project/project_model.h"
#include "ui/widgets/banner.h"

namespace vergence {

/// Saves unsaved work shortly after it changes, and offers what a window that crashed has left behind.
class Recovery : public QObject {
  Q_OBJECT

 public:
  Recovery(ProjectModel& project, Workbench& workbench, Banner& banner, QObject* parent);

  /// Nothing is read or written before this, so a screenshot leaves no trace.
  void start(std::chrono::milliseconds autosave_delay = std::chrono::milliseconds(700));
  /// After a clean close: removes this window's autosave.
  void finish();

  bool can_restore() const { return abandoned_ != nullptr; }
  void restore();
  bool is_busy() const { return delay_.isActive() || files_.is_busy(); }

 signals:
  void restore_wanted();

 private:
  void offer_when_settled();
  void discard();
  /// Removes `replaced` once this window's own copy is safe.
  void autosave(const std::shared_ptr<AutosaveFolder>& replaced = {});

  ProjectModel& project_;
  Workbench& workbench_;
  Banner& banner_;
  bool is_running_ = false;
  bool has_warned_ = false;
  QTimer delay_;
  QString offer_;  ///< Until it has been shown.
  std::shared_ptr<AutosaveFolder> abandoned_;
  std::shared_ptr<AutosaveFolder> own_;  // On the worker's thread only.
  Worker files_;
};

}  // namespace vergence
