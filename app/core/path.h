#pragma once

#include <filesystem>
#include <string>

namespace vergence {

using Path = std::filesystem::path;

/// A path as it appears in messages.
inline std::string in_quotes(const Path& path) {
  return "'" + path.string() + "'";
}

}  // namespace vergence
