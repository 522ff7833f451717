#include "gpu/runtime/host_memory.h"

#include <sys/resource.h>
#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

namespace vergence {
namespace {

constexpr size_t kUnlimitedBytes = size_t{1} << 60;

/// The number that follows the word `key` in a file, or else its first word if there is no key.
std::optional<size_t> number_in_file(const std::filesystem::path& file, const std::string& key = {}) {
  std::ifstream words(file);
  std::string word;
  while (word != key && words >> word) continue;
  size_t number = 0;
  return words >> number ? std::optional(number) : std::nullopt;
}

/// The names that the two versions of control groups have for the same things.
struct GroupFiles {
  const char* controller;
  const char* mount;
  const char* limit;
  const char* usage;
  const char* cache_prefix;
};

constexpr GroupFiles kGroupVersions[] = {
    {"::", "sys/fs/cgroup", "memory.max", "memory.current", ""},
    {":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}};

/// A group's usage includes cached files, which the kernel gives up on demand.
size_t free_bytes_of_group(const std::filesystem::path& group, const GroupFiles& names) {
  const size_t limit = number_in_file(group / names.limit).value_or(kUnlimitedBytes);
  size_t used = number_in_file(group / names.usage).value_or(0);
  for (const std::string kind : {"active_file", "inactive_file"})
    used -= std::min(used, number_in_file(group / "memory.stat", names.cache_prefix + kind).value_or(0));
  return limit - std::min(limit, used);
}

/// A container's limit lies on the topmost group. Under Slurm or systemd it may lie on any group on the way
/// down to the process's own.
size_t free_bytes_of_groups(const std::filesystem::path& root, const GroupFiles& names) {
  std::filesystem::path group = root / names.mount;
  size_t least = free_bytes_of_group(group, names);
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const size_t found = line.find(names.controller);
    if (found == std::string::npos) continue;
    for (const auto& part : std::filesystem::path(line.substr(line.find(':', found + 1) + 1)).relative_path())
      least = std::min(least, free_bytes_of_group(group /= part, names));
  }
  return least;
}

size_t free_address_space(const std::filesystem::path& root) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimitedBytes;
  const size_t used = number_in_file(root / "proc/self/status", "VmSize:").value_or(0) << 10;
  return limit.rlim_cur - std::min<size_t>(limit.rlim_cur, used);
}

}  // namespace

size_t host_free_bytes(const std::filesystem::path& root) {
  const std::optional<size_t> available_kib = number_in_file(root / "proc/meminfo", "MemAvailable:");
  size_t least = std::min(available_kib ? *available_kib << 10 : kUnlimitedBytes, free_address_space(root));
  for (const GroupFiles& names : kGroupVersions) least = std::min(least, free_bytes_of_groups(root, names));
  return least;
}

}  // namespace vergence
