#include "app/cli/opened_frame.h"

namespace vergence {

SharedInput open_input(const InputArguments& arguments, const ParameterOptions& parameter_options) {
  const InputOptions options = arguments.resolve(parameter_options);
  return std::make_shared<const Input>(open_source(arguments.paths, arguments.source), options);
}

std::vector<std::string> notices_of(const Frame& frame) {
  std::vector<std::string> notices = frame.notices;
  if (!frame.rectification.empty()) notices.insert(notices.begin(), frame.rectification);
  return notices;
}

DisparityRange find_range(const Input& input, const Frame& frame, const ParameterOptions& options,
                          std::vector<std::string>& notices) {
  const RangeEstimate estimate =
      options.wants_automatic_range() ? input.automatic_range(frame) : input.default_range(frame);
  if (!estimate.notice.empty()) notices.push_back(estimate.notice);
  return estimate.range;
}

OpenedFrame open_frame(const InputArguments& arguments, const ParameterOptions& parameter_options) {
  OpenedFrame opened{.input = {}, .frame = {}, .parameters = parameter_options.resolve(), .notices = {}};
  opened.input = open_input(arguments, parameter_options);
  opened.frame = opened.input->frame(arguments.frame);
  opened.notices = opened.input->source()->notices;
  if (opened.input->size() > 1) {
    opened.notices.push_back("This is frame " + std::to_string(arguments.frame) + " (" + opened.frame.name +
                             ") of 0 to " + std::to_string(opened.input->size() - 1) +
                             "; --frame picks another.");
  }
  std::ranges::copy(notices_of(opened.frame), std::back_inserter(opened.notices));
  if (!parameter_options.gives_range()) {
    opened.parameters.set_range(find_range(*opened.input, opened.frame, parameter_options, opened.notices));
  }
  return opened;
}

void print_notices(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) print_notice(notice);
}

}  // namespace vergence
