// The options that the window and the subcommands share.
#pragma once

#include "app/io/ground_truth.h"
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

  /// The preset, then --disparities, then each --set. `range` holds if none of them gives one.
  Parameters resolve(DisparityRange range = Parameters().range()) const;
};

void add_device_options(CLI::App& command, DeviceOptions& options);

/// The format and the scale of a disparity file, under the names that `encoding` has for them.
void add_encoding_options(CLI::App& command, const std::string& what, DisparityEncoding& encoding);

/// The truth as the option `name`, which is returned, with its mask and encoding.
CLI::Option* add_truth_options(CLI::App& command, const std::string& name, TruthFiles& files);

/// Parses and runs a command line, and gives the exit status: 0 done, 1 could not be done, 2 wrong usage.
int run_command_line(CLI::App& program, int argc, char** argv);

}  // namespace vergence
