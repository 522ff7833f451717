// The options that the window and the subcommands share.
#pragma once

#include "app/input/input.h"
#include "app/params/parameters.h"
#include "gpu/runtime/device.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace vergence {

struct ParameterOptions {
  std::string preset = "default";
  std::string disparities;
  std::vector<std::string> assignments;

  void add_to(CLI::App& command);
  /// Without --disparities.
  void add_settings_to(CLI::App& command);

  /// The preset, then --disparities, then each --set. `range` holds if none of them gives one.
  Parameters resolve(DisparityRange range = Parameters().range()) const;

  /// Whether one of them fixes the range, or an end of it.
  bool gives_range() const;
  bool wants_automatic_range() const { return disparities == "auto"; }
};

/// What to open, and what is known of its cameras.
struct InputArguments {
  std::vector<Path> paths;
  SourceOptions source;
  InputOptions options;
  size_t frame = 0;
  std::optional<bool> swap;
  std::optional<Rectify> rectify;
  std::optional<double> shift;

  void add_to(CLI::App& command, bool required);

  /// With the corrections that were given, or else those that a parameter file was saved with.
  InputOptions resolve(const ParameterOptions& parameter_options) const;
};

void add_baseline_unit_option(CLI::App& command, std::optional<double>& metres_per_unit);

void add_device_options(CLI::App& command, DeviceOptions& options);

/// The format and the scale of a disparity file, under the names that `encoding` has for them.
void add_encoding_options(CLI::App& command, const std::string& what, DisparityEncoding& encoding);

/// The truth as the option `name`, which is returned, with its mask and encoding.
CLI::Option* add_truth_options(CLI::App& command, const std::string& name, TruthFiles& files);

/// Parses and runs a command line, and gives the exit status: 0 done, 1 could not be done, 2 wrong usage.
int run_command_line(CLI::App& program, int argc, char** argv);

}  // namespace vergence
