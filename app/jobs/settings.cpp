#include "app/jobs/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/external/user_network.h"
#include "app/params/presets.h"

namespace vergence {
namespace {

InputOptions not_replaced(InputOptions saved, const GivenOptions& given) {
  Corrections& corrections = saved.corrections;
  if (given.swap) corrections.swap = corrections.order_is_given = false;
  if (given.bayer) corrections.bayer = Bayer::Auto;
  if (given.rectify) corrections.rectify = Rectify::Auto;
  if (given.shift) {
    corrections.shift = 0;
    corrections.shift_is_given = false;
  }
  if (given.camera.is_given()) saved.camera = {};
  if (given.camera.metres_per_unit) saved.camera.metres_per_unit.reset();
  return saved;
}

}  // namespace

InputOptions GivenOptions::over(const InputOptions& saved) const {
  InputOptions options = not_replaced(saved, *this);
  if (camera.is_given()) options.camera = camera;
  if (camera.metres_per_unit) options.camera.metres_per_unit = camera.metres_per_unit;
  Corrections& corrections = options.corrections;
  corrections.swap = swap.value_or(corrections.swap);
  corrections.rectify = rectify.value_or(corrections.rectify);
  corrections.shift = shift.value_or(corrections.shift);
  corrections.bayer = bayer.value_or(corrections.bayer);
  corrections.check &= !skips_check;
  corrections.vertical |= is_vertical;
  corrections.order_is_given |= swap == false;
  corrections.shift_is_given |= shift.has_value();
  return options;
}

Findings GivenOptions::notices_of(const InputOptions& saved) const {
  return saved_options_notices(not_replaced(saved, *this));
}

void Settings::set(const Parameter& parameter, std::string_view value) {
  parameters.set_text(parameter, value);
  if (parameter.is_for_range()) range_policy = RangePolicy::Fixed;
  if (parameter.key == keys::kNetworkFile.name && !value.empty()) use_network(value);
}

void Settings::use_network(const Path& network, const std::string& python) {
  parameters.set_text(keys::kNetworkFile, network.string());
  parameters.set_text(keys::kMatcher, choices::kMatcherNetwork.name);
  allow_network(network, python);
}

Findings saved_options_notices(const InputOptions& saved) {
  const Corrections& corrections = saved.corrections;
  std::vector<std::string> effects;
  if (corrections.swap) effects.emplace_back("swaps the views");
  if (corrections.rectify != Rectify::Auto)
    effects.push_back(fmt::format("sets rectifying to '{}'", name_of(corrections.rectify)));
  if (corrections.shift != 0)
    effects.push_back(fmt::format("shifts the right view by {:g} rows", corrections.shift));
  if (corrections.vertical) effects.emplace_back("has one camera above the other");
  if (corrections.bayer != Bayer::Auto)
    effects.push_back(fmt::format("sets the Bayer pattern to '{}'", name_of(corrections.bayer)));
  if (corrections.order_is_given) effects.emplace_back("confirms the order of the views");
  if (corrections.shift_is_given && corrections.shift == 0)
    effects.emplace_back("keeps the rows as they are");
  if (!corrections.check) effects.emplace_back("turns the input check off");
  for (const Path& file : saved.camera.calibration)
    effects.push_back("uses the calibration " + in_quotes(file));
  if (saved.camera.focal_px) effects.emplace_back("gives a focal length and a baseline");
  if (saved.camera.metres_per_unit) effects.emplace_back("gives the baseline's unit");
  if (effects.empty()) return {};
  return {{"saved_options", fmt::format("The parameter file also {}.", fmt::join(effects, ", and "))}};
}

Settings load_settings(const std::string& preset, const std::string& disparities,
                       const std::vector<std::string>& assignments) {
  const LoadedPreset loaded = load_preset(preset);
  Settings settings{loaded.parameters,
                    loaded.has_range ? RangePolicy::Fixed : RangePolicy::Default,
                    {loaded.camera, loaded.corrections},
                    preset};
  if (std::ranges::count(presets(), preset, &Preset::name) > 0) settings.file.clear();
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
