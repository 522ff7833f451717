#pragma once

#include <optional>

#include "app/core/corrections.h"
#include "app/io/files.h"
#include "app/params/parameters.h"

namespace vergence {

inline constexpr int kParameterFileVersion = 1;

/// JSON with the format's version and every parameter, and the corrections if there are any.
std::string encode_parameters(const Parameters& parameters, const Corrections& corrections = {});

/// `base` with the file's values in place of its own. Throws Error, naming the file.
Parameters read_parameters(const Path& path, Parameters base = {});

/// Those that the pair of an export was given.
Corrections read_corrections(const Path& path);

/// Empty unless it is one of kRectifyNames.
std::optional<Rectify> parse_rectify(std::string_view name);

}  // namespace vergence
