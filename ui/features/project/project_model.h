#pragma once

#include "ui/features/project/project_state.h"

namespace vergence {

/// Which project the window holds, if any, and whether the work has changed since it was saved or opened.
/// Files are read and written on another thread, and a project that cannot be opened changes nothing.
class ProjectModel : public QObject {
  Q_OBJECT

 public:
  ProjectModel(const ProjectParts& parts, QObject* parent);

  /// The project's file, which is empty unless a project is open.
  const Path& path() const { return path_; }
  /// Whether there is unsaved work. Without a project, the defaults count as saved.
  bool has_changes() const { return has_changes_; }
  /// Whether another window or program has written the project's file since it was opened or saved here.
  bool was_changed_elsewhere() const;
  bool has_input() const { return workbench_.input().frame() != nullptr; }
  /// Work on live input is only autosaved, since there are no views that a project could open again.
  bool can_save() const { return has_input() && !workbench_.input().is_live(); }
  Project capture() const { return capture_project(parts_); }

  /// Opens a project. `then` runs once it is shown.
  void open(const Path& path, const std::function<void()>& then = {});
  /// Opens an autosave, which `read` returns on another thread. Its work stays unsaved.
  void restore(const std::function<Project()>& read, const std::function<void()>& then);
  /// Applies a project's parameters and snapshots to the input that is open.
  void import_from(const Project& project);
  /// Saves the project. `then` runs once the file is written.
  void save(const Path& path, const std::function<void()>& then = {});

  bool is_busy() const { return files_.is_busy(); }

 signals:
  /// The work, the path or has_changes() has changed.
  void changed();
  /// That project has been opened or saved.
  void used(const vergence::Path& path);
  /// A project's input could not be read. This follows the workbench's failed().
  void input_lost(const std::shared_ptr<const vergence::Project>& project);

 private:
  /// Reads a project on another thread, and shows it. `file` is empty for an autosave.
  void load(const std::function<Project()>& read, const Path& file, const std::function<void()>& then);
  void adopt(const Project& project, const ProjectInput& input, const Path& file);
  /// Takes up work on live input, without connecting to its cameras.
  void adopt_live_work(const std::shared_ptr<const Project>& project);
  void resume_live_work();
  std::vector<SharedSnapshot> unsaved_snapshots() const;
  void leave_project();
  void note_change();

  ProjectParts parts_;
  Workbench& workbench_;
  Path path_;
  std::filesystem::file_time_type
      written_at_;  ///< When the file was last written, as far as this window knows.
  Project saved_;
  std::shared_ptr<const Project> live_work_;  ///< Its calibration and corrections wait for its cameras.
  bool has_changes_ = false;
  bool is_adopting_ = false;
  bool has_new_input_ = false;
  Worker files_;
};

}  // namespace vergence
