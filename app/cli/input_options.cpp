#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "app/cli/notices.h"
#include "app/cli/options.h"
#include "app/core/numbers.h"
#include "app/params/parameter_file.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

CLI::Option* add_number_option(CLI::App& command, const std::string& name, std::optional<double>& target,
                               double min, double max, const std::string& help) {
  const auto remember = [name, &target, min, max](const std::string& text) {
    target = parse_number(text);
    if (target && *target >= min && *target <= max) return;
    throw CLI::ValidationError(
        name, fmt::format("'{}' is not a number from {} to {}.", text, number_text(min), number_text(max)));
  };
  return command.add_option_function<std::string>(name, remember, help);
}

template <class Choice>
CLI::Option* add_choice_option(CLI::App& command, const std::string& name, std::optional<Choice>& target,
                               std::span<const std::string_view> names, const std::string& help) {
  const auto choose = [&target, names](const std::string& text) {
    target = choice_named<Choice>(names, text);
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

void add_camera_options(CLI::App& command, CameraOptions& camera) {
  const auto remember = [&camera](const std::vector<std::string>& files) {
    camera.calibration.assign(files.begin(), files.end());
  };
  command
      .add_option_function<std::vector<std::string>>("--calib", remember,
                                                     "A calibration file or folder; once for each file")
      ->type_name("FILE")
      ->allow_extra_args(false);
  add_baseline_unit_option(command, camera.metres_per_unit);
  CLI::Option* focal = add_number_option(command, "--focal", camera.focal_px, kFocalLimits[0],
                                         kFocalLimits[1], "The focal length of a rectified pair");
  CLI::Option* baseline =
      add_number_option(command, "--baseline", camera.baseline, kBaselineLimits[0], kBaselineLimits[1],
                        "The distance between its cameras, in metres or in --baseline-unit");
  focal->type_name("PIXELS")->needs(baseline);
  baseline->type_name("LENGTH")->needs(focal);
}

}  // namespace

void add_baseline_unit_option(CLI::App& command, std::optional<double>& metres_per_unit) {
  std::map<std::string, double> metres;
  for (const LengthUnit& unit : kLengthUnits) metres[unit.symbol] = unit.metres;
  const auto choose = [&metres_per_unit, metres](const std::string& unit) {
    metres_per_unit = metres.at(unit);
  };
  command
      .add_option_function<std::string>("--baseline-unit", choose,
                                        "The unit of the baseline, typed or in a calibration")
      ->type_name("m|cm|mm|in")
      ->check(CLI::IsMember(metres).description(""));
}

CLI::Option* add_region_option(CLI::App& command, std::vector<int>& region, const std::string& help,
                               const std::string& flag) {
  return command.add_option(flag, region, help)
      ->type_name("X,Y,W,H")
      ->delimiter(',')
      ->expected(4)
      ->allow_extra_args(false)
      ->check(CLI::Range(0, kMaxSide).description(""));
}

void InputArguments::add_views_to(CLI::App& command, bool required) {
  const auto remember = [this](const std::vector<std::string>& texts) {
    given.paths.assign(texts.begin(), texts.end());
  };
  command
      .add_option_function<std::vector<std::string>>(
          "input", remember, "Left and right images, folders or videos; or one that holds both views")
      ->type_name("INPUT")
      ->expected(1, 2)
      ->required(required);
  command
      .add_option("--layout", given.source.layout,
                  "side-by-side, top-bottom, or the parts LEFT,RIGHT in which names differ")
      ->type_name("LAYOUT");
  command.add_flag_function(
      "--swap,!--no-swap", [this](int64_t count) { swap = count > 0; }, "Exchange left and right");
  add_choice_option(command, "--bayer", bayer, kBayerNames,
                    "The pattern of a raw colour sensor; auto finds one, and gives grey")
      ->type_name("PATTERN");
}

void InputArguments::add_to(CLI::App& command, bool required) {
  add_views_to(command, required);
  command.add_option("--frame", given.frame, "The frame of a sequence or data set, from 0")
      ->type_name("K")
      ->check(CLI::Range(0, INT32_MAX).description(""));
  add_camera_options(command, camera);
  add_choice_option(command, "--rectify", rectify, kRectifyNames,
                    "How to rectify; auto uses a calibration of raw cameras")
      ->type_name("HOW");
  command.add_flag("--vertical", is_vertical, "One camera is above the other, the upper one first");
  add_number_option(command, "--shift", shift, -kMaxSide, kMaxSide, "Move the right view down")
      ->type_name("ROWS");
  command.add_flag("--no-check", skips_check, "Match the pair as it is, with no input check");
}

OpenRequest InputArguments::request(const Settings& settings) const {
  print_notices(notices_of(settings.saved));
  OpenRequest resolved = given;
  resolved.options = over(settings.saved);
  resolved.options.truth = given.options.truth;
  return resolved;
}

}  // namespace vergence
