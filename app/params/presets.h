#pragma once

#include <functional>

#include "app/core/corrections.h"
#include "app/params/parameters.h"

namespace vergence {

struct Preset {
  std::string name;
  std::string help;
  std::vector<std::string> assignments;  ///< How it differs from the defaults.

  /// The range belongs to the scene, so a preset leaves it to the caller.
  Parameters parameters(DisparityRange range) const;
};

const std::vector<Preset>& presets();

/// The preset of that name, or else the parameter file at that path. `range` holds unless the file has one.
Parameters load_preset(const std::string& name_or_file, DisparityRange range);

/// Those that a parameter file was saved with; none for a preset's name.
Corrections corrections_of_preset(const std::string& name_or_file);

/// Whether `load` fixes the range, or an end of it, whichever range it is offered.
bool fixes_range(const std::function<Parameters(DisparityRange)>& load);

}  // namespace vergence
