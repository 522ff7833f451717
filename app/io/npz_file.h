#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/io/files.h"

namespace vergence {

/// One array of an archive from numpy.savez or numpy.savez_compressed.
struct NpzEntry {
  std::string name;
  uintmax_t size;                     ///< The length of its .npy file in bytes.
  std::function<std::string()> read;  ///< Unpacks that file, or throws Error.
};

/// Lists the arrays without unpacking any. Throws Error.
std::vector<NpzEntry> list_npz(const Path& path);

}  // namespace vergence
