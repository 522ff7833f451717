#pragma once

#include "app/io/files.h"

namespace vergence {

/// The absolute path without "." and "..". Links keep their names, by which layouts are recognised.
Path plain_path(const Path& path);

/// Between paths and what a project file says for them. An empty path stays empty.
class ProjectPaths {
 public:
  explicit ProjectPaths(const Path& project);

  std::string stored(const Path& path) const;
  Path resolved(const std::string& text) const;

 private:
  Path named_folder_;
  Path real_folder_;  ///< With links followed.
};

}  // namespace vergence
