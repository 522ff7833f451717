#pragma once

#include "app/io/files.h"
#include "app/params/parameters.h"

namespace vergence {

inline constexpr int kParameterFileVersion = 1;

/// JSON with the format's version and every parameter.
std::string encode_parameters(const Parameters& parameters);

/// `base` with the file's values in place of its own. Throws Error, naming the file.
Parameters read_parameters(const Path& path, Parameters base = {});

}  // namespace vergence
