#pragma once

#include "app/cli/commands.h"
#include "app/superres/super_resolver.h"

namespace vergence {

/// What `superres` and its benchmark take.
struct ClipArguments {
  std::vector<std::string> inputs;
  SourceOptions source_options;
  std::string camera;
  std::string reference;
  std::vector<int> region;
  std::vector<std::string> shorthands;  ///< This holds --scale and --method as KEY=VALUE.
  ParameterOptions parameter_options;

  void add_to(CLI::App& command, bool required);

  Parameters parameters() const;
  /// Opens the frames, and prints the source's notices.
  SharedSource open() const;
  /// Asks for the middle frame, unless --reference gives a number.
  SuperresRequest request_for(const SharedSource& source) const;
};

}  // namespace vergence
