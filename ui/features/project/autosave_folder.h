#pragma once

#include <QLockFile>

#include "app/project/project.h"

namespace vergence {

/// The folder in which one window keeps its unsaved work. Its lock tells other windows that it is in use,
/// and goes stale when the process dies. It works on files, so it is not for the UI thread.
class AutosaveFolder {
 public:
  /// Makes and locks a new folder, or throws Error.
  static std::shared_ptr<AutosaveFolder> create();
  /// Locks the latest folder that holds work and is not in use, or returns null. It removes empty folders on
  /// the way.
  static std::shared_ptr<AutosaveFolder> take_abandoned();

  explicit AutosaveFolder(const QString& folder);

  void write(Project project);
  Project read() const;
  /// Reads all but the snapshots, which are slow to read.
  Project read_without_snapshots() const;
  /// Empties the folder, and keeps its lock.
  void clear();
  void remove();

 private:
  Path folder_;
  QLockFile lock_;
  std::optional<std::vector<SharedSnapshot>> written_snapshots_;
};

}  // namespace vergence
