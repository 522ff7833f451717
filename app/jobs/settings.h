#pragma once

#include "app/core/finding.h"
#include "app/input/input.h"
#include "app/params/parameters.h"

namespace vergence {

/// How to match: the parameters, and whether their range holds or each frame brings its own.
struct Settings {
  Parameters parameters{};
  RangePolicy range_policy = RangePolicy::Default;
  InputOptions saved{};  ///< The corrections and the camera that the parameter file was saved with.
  Path file{};           ///< It is the parameter file, if there was one.

  /// Changes one parameter. Giving either end of the range fixes it. Throws Error.
  void set(const Parameter& parameter, std::string_view value);
  /// Makes this the matcher, and allows it to run.
  void use_network(const Path& network, const std::string& python = {});
};

/// What the user says of the views, by flags or in a program. Each takes the place of what a parameter file
/// says.
struct GivenOptions {
  CameraOptions camera{};
  std::optional<bool> swap{};
  std::optional<Rectify> rectify{};
  std::optional<double> shift{};
  std::optional<Bayer> bayer{};
  bool is_vertical = false;
  bool skips_check = false;

  InputOptions over(const InputOptions& saved) const;

  /// Says what else the parameter file does to the views. It is empty if it does nothing.
  Findings notices_of(const InputOptions& saved) const;
};

/// Says what a parameter file does to the views. It is empty if it does nothing.
Findings saved_options_notices(const InputOptions& saved);

/// Starts from a preset's name or a parameter file, then takes the range as --disparities does, and then
/// each KEY=VALUE. Throws Error.
Settings load_settings(const std::string& preset, const std::string& disparities = {},
                       const std::vector<std::string>& assignments = {});

}  // namespace vergence
