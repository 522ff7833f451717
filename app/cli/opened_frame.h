// How the subcommands get from their arguments to a frame and its parameters.
#pragma once

#include "app/cli/commands.h"

namespace vergence {

SharedInput open_input(const InputArguments& arguments, const ParameterOptions& parameter_options);

std::vector<std::string> notices_of(const Frame& frame);

/// The range for a frame, where the options give none.
DisparityRange find_range(const Input& input, const Frame& frame, const ParameterOptions& options,
                          std::vector<std::string>& notices);

struct OpenedFrame {
  SharedInput input;
  Frame frame;
  Parameters parameters;
  std::vector<std::string> notices;
};

/// The frame that --frame names.
OpenedFrame open_frame(const InputArguments& arguments, const ParameterOptions& parameter_options);

void print_notices(const std::vector<std::string>& notices);

}  // namespace vergence
