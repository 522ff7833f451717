// A project as one JSON file, whose paths start at its own folder.
#pragma once

#include "app/project/project.h"

namespace vergence {

inline constexpr int kProjectFileVersion = 3;
/// Only work on live input needs version 3, and all else stays open to earlier releases.
inline constexpr int kProjectVersionForFiles = 2;
inline constexpr std::string_view kProjectFormat = "vergence-project";

inline bool is_project_file(const Path& path) {
  return extension_of(path) == ".vergence";
}

/// The bytes of a file at `path`. Throws Error if they could not be read again.
std::string encode_project(const Path& path, const Project& project);

/// Opens no other file, and allocates only in proportion to `bytes`. Throws Error, naming `path`.
Project decode_project(const Path& path, std::string_view bytes);

inline Project read_project(const Path& path) {
  return decode_project(path, read_file(path));
}

}  // namespace vergence
