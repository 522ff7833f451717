#pragma once

#include "ui/features/project/recovery.h"
#include "ui/window/main_window.h"

namespace vergence {

/// The dialogs about projects, and the question before unsaved changes are given up.
class ProjectCommands : public QObject {
  Q_OBJECT

 public:
  ProjectCommands(MainWindow& window, ProjectModel& project);

  void ask_to_open();
  /// Saves the project, asking for a name if it has none yet. `then` runs once it is saved.
  void save(const std::function<void()>& then = {});
  void ask_to_save(const std::function<void()>& then = {});
  /// Runs `proceed`, after asking what to do with an open project's unsaved changes.
  void confirm_and_run(const std::function<void()>& proceed);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Answer { Proceed, Save, Cancel };

  Answer ask_about_changes();
  void open(const Path& path);
  void show_title();
  void offer_to_import(const std::shared_ptr<const Project>& project);

  MainWindow& window_;
  ProjectModel& project_;
};

}  // namespace vergence
