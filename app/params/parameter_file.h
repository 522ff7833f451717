#pragma once

#include <optional>

#include "app/core/corrections.h"
#include "app/io/files.h"
#include "app/params/parameters.h"

namespace vergence {

inline constexpr int kParameterFileVersion = 1;

/// What a preset or a parameter file holds.
struct LoadedPreset {
  Parameters parameters;
  bool has_range = false;  ///< Whether it gives the range, or one end of it.
  Corrections corrections{};
  CameraOptions camera{};
};

/// JSON with the format's version and every parameter, and the corrections if there are any.
std::string encode_parameters(const Parameters& parameters, const Corrections& corrections = {},
                              bool with_range = true);

/// The file that goes beside an export. It also names the calibration that the user gave, so that it
/// reproduces the result.
std::string encode_parameters(const Parameters& parameters, const Corrections& corrections,
                              const CameraOptions& camera);

/// A parameter that the file lacks has its value in `base`. Throws Error, naming the file.
LoadedPreset read_parameter_file(const Path& path, const Parameters& base = {});

}  // namespace vergence
