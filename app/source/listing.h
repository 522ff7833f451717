#pragma once

#include "app/io/files.h"

namespace vergence {

/// The names in one folder that could be views or hold some, with numbers sorted as numbers.
struct Listing {
  Path folder;
  std::vector<std::string> images{};
  std::vector<std::string> mpos{};
  std::vector<std::string> videos{};
  std::vector<std::string> folders{};
  std::error_code error{};
};

/// Leaves out hidden files, stray files and ground truth. It asks the system nothing about single images.
Listing list_folder(const Path& folder);

bool has_video_extension(const Path& file);

}  // namespace vergence
