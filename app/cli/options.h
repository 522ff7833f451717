// The options that the window and the subcommands share.
#pragma once

#include "app/params/parameters.h"
#include "gpu/runtime/device.h"

namespace CLI {
class App;
}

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

/// Parses and runs a command line, and gives the exit status: 0 done, 1 could not be done, 2 wrong usage.
int run_command_line(CLI::App& program, int argc, char** argv);

}  // namespace vergence
