#pragma once

#include "app/params/parameter_file.h"

namespace vergence {

struct Preset {
  std::string name;
  std::string help;
  std::vector<std::string> assignments;  ///< Each KEY=VALUE says how it differs from the defaults.

  /// The range belongs to the scene, so a preset leaves it to the caller.
  Parameters parameters(DisparityRange range) const;
};

const std::vector<Preset>& presets();
/// The preset from which the parameters of matching differ least.
const Preset& nearest_preset(const Parameters& parameters);
/// Whether they differ from that preset at all. A user's network has no preset to differ from.
bool is_edited_preset(const Parameters& parameters);
/// That preset's name, and whether it is edited; or a network's file name.
std::string method_name(const Parameters& parameters);
/// There is one of this name.
const Preset& preset_named(std::string_view name);

/// Gives the cost's own parameters and the penalties values that suit the type of cost, as a start for
/// tuning.
void suit_to_cost(Parameters& parameters);

/// Loads the preset of that name, or else the parameter file at that path. Throws Error.
LoadedPreset load_preset(const std::string& name_or_file);

}  // namespace vergence
