#pragma once

#include <QLockFile>

#include "app/project/project.h"

namespace vergence {

/// The folder in which one window keeps its unsaved work. Its lock tells other windows that it is in use,
/// and goes stale when the process dies. Not for the UI thread.
class AutosaveFolder {
 public:
  /// A new one. Throws Error.
  static std::shared_ptr<AutosaveFolder> create();
  /// The latest that has work in it and is not in use, or null. Empty ones are removed on the way.
  static std::shared_ptr<AutosaveFolder> take_abandoned();

  explicit AutosaveFolder(const QString& folder);

  void write(Project project);
  Project read() const;
  /// The inputs, without the time that reading snapshots takes.
  Project read_without_snapshots() const;
  /// Leaves it empty, and in use.
  void clear();
  void remove();

 private:
  Path folder_;
  QLockFile lock_;
  std::optional<std::vector<SharedSnapshot>> written_snapshots_;
};

}  // namespace vergence
