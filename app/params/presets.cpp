#include "app/params/presets.h"

#include "app/params/parameter_file.h"
#include "app/text/numbers.h"
#include "gpu/runtime/error.h"

namespace vergence {

Parameters Preset::parameters(DisparityRange range) const {
  Parameters result;
  result.set_range(range);
  for (const std::string& assignment : assignments) result.assign(assignment);
  return result;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = {
      {"default", "Census and semi-global matching: fast, and good on most scenes.", {}},
  };
  return all;
}

Parameters load_preset(const std::string& name_or_file, DisparityRange range) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    if (preset.name == name_or_file) return preset.parameters(range);
    names.push_back(preset.name);
  }
  std::error_code error;
  if (!std::filesystem::exists(name_or_file, error)) {
    throw Error(in_quotes(name_or_file) + " is neither a file nor a preset (" + alternatives_text(names) +
                ").");
  }
  return read_parameters(name_or_file, presets().front().parameters(range));
}

}  // namespace vergence
