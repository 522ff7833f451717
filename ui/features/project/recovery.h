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

  /// Starts saving and looks for abandoned work. Nothing is read or written before, so a screenshot leaves no
  /// trace.
  void start(std::chrono::milliseconds autosave_delay = std::chrono::milliseconds(700));
  /// Removes this window's autosave, after a clean close.
  void finish();

  bool can_restore() const { return abandoned_ != nullptr; }
  void restore();
  bool is_busy() const { return delay_.isActive() || files_.is_busy(); }

 signals:
  void restore_wanted();

 private:
  void offer_when_settled();
  void discard();
  /// Saves the work, and removes `replaced` once this window's own copy is safe.
  void autosave(const std::shared_ptr<AutosaveFolder>& replaced = {});

  ProjectModel& project_;
  Workbench& workbench_;
  Banner& banner_;
  bool is_running_ = false;
  bool has_warned_ = false;
  QTimer delay_;
  QString offer_;  ///< The sentence that offers abandoned work, until it has been shown.
  std::shared_ptr<AutosaveFolder> abandoned_;
  std::shared_ptr<AutosaveFolder> own_;  // Only the worker's thread uses it.
  Worker files_;
};

}  // namespace vergence
