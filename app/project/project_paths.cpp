#include "app/project/project_paths.h"

namespace vergence {
namespace {

bool lead_to_same_file(const Path& one, const Path& other) {
  std::error_code error;
  return one == other || std::filesystem::equivalent(one, other, error);
}

}  // namespace

Path plain_path(const Path& path) {
  std::error_code error;
  const Path absolute = std::filesystem::absolute(path, error);
  // After a link, ".." does not lead back.
  return lead_to_same_file(absolute_path(absolute), absolute) ? absolute_path(absolute)
                                                              : absolute_path(with_links_followed(path));
}

ProjectPaths::ProjectPaths(const Path& project)
    : named_folder_(plain_path(project).parent_path()),
      real_folder_(with_links_followed(project).parent_path()) {}

std::string ProjectPaths::stored(const Path& path) const {
  if (path.empty()) return {};
  const Path plain = plain_path(path);
  const std::string as_named = plain.lexically_relative(named_folder_);
  return lead_to_same_file(resolved(as_named), plain) ? as_named
                                                      : plain.lexically_relative(real_folder_).string();
}

Path ProjectPaths::resolved(const std::string& text) const {
  return text.empty() ? Path() : absolute_path(real_folder_ / text);
}

}  // namespace vergence
