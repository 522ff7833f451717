#include "app/jobs/settings.h"

#include "app/params/presets.h"

namespace vergence {

void Settings::set(const Parameter& parameter, std::string_view value) {
  parameters.set_text(parameter, value);
  if (parameter.is_for_range()) range_policy = RangePolicy::Fixed;
}

Settings load_settings(const std::string& preset, const std::string& disparities,
                       const std::vector<std::string>& assignments) {
  const LoadedPreset loaded = load_preset(preset);
  Settings settings{loaded.parameters, loaded.has_range ? RangePolicy::Fixed : RangePolicy::Default,
                    loaded.corrections};
  if (!disparities.empty()) {
    const bool is_automatic = disparities == "auto";
    settings.parameters.set_range(is_automatic ? Parameters().range() : parse_disparity_range(disparities));
    settings.range_policy = is_automatic ? RangePolicy::Automatic : RangePolicy::Fixed;
  }
  for (const std::string& assignment : assignments) {
    const auto [parameter, value] = split_assignment(assignment);
    settings.set(parameter, value);
  }
  return settings;
}

}  // namespace vergence
