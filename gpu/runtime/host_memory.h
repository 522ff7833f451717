#pragma once

#include <cstddef>
#include <filesystem>

namespace vergence {

/// How many more bytes this process can take before the system, a control group or `ulimit -v` stops it.
/// Linux grants more than it has and kills the process later, so a failed allocation is no guide.
size_t host_free_bytes(const std::filesystem::path& root = "/");

}  // namespace vergence
