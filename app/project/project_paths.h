#pragma once

#include "app/io/files.h"

namespace vergence {

/// The absolute path without "." and "..". Links keep their names, by which layouts are recognised.
Path plain_path(const Path& path);

/// Converts paths to the relative form that a project file holds, and back. An empty path stays empty.
class ProjectPaths {
 public:
  explicit ProjectPaths(const Path& project);

  std::string stored(const Path& path) const;
  Path resolved(const std::string& text) const;

 private:
  Path named_folder_;
  Path real_folder_;  ///< This is the same folder with its links followed.
};

}  // namespace vergence
