// The options that the window and the subcommands share.
#pragma once

#include "app/jobs/open.h"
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
  std::vector<int> crop;
  std::string mask;
  std::string network;
  std::string python;
  double rate_hz = 0;

  void add_to(CLI::App& command);
  /// Adds only --preset and --set, for commands that have no disparity range.
  void add_settings_to(CLI::App& command);

  Settings load() const;
};

/// What to open, and what is known of its cameras.
struct InputArguments : GivenOptions {
  OpenRequest given{};  ///< Of its options, only the truth is used.

  void add_to(CLI::App& command, bool required);
  /// Adds only the options that find the raw views and their order.
  void add_views_to(CLI::App& command, bool required);

  /// A correction that was not given is the one that the parameter file was saved with, and a notice says so.
  OpenRequest request(const Settings& settings) const;
};

void add_baseline_unit_option(CLI::App& command, std::optional<double>& metres_per_unit);

/// Adds --region, which fills in X, Y, W and H.
CLI::Option* add_region_option(CLI::App& command, std::vector<int>& region, const std::string& help,
                               const std::string& flag = "--region");

void add_device_options(CLI::App& command, DeviceOptions& options);

/// Adds the format and the scale of a disparity file, under the names that `encoding` has for them.
void add_encoding_options(CLI::App& command, const std::string& what, DisparityEncoding& encoding);

/// Adds the truth as the option `name`, with its mask and encoding, and returns that option.
CLI::Option* add_truth_options(CLI::App& command, const std::string& name, TruthFiles& files);

/// Parses and runs a command line, and gives the exit status: 0 done, 1 could not be done, 2 wrong usage.
int run_command_line(CLI::App& program, int argc, char** argv);

}  // namespace vergence
