#include "app/project/python_script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/core/numbers.h"
#include "app/project/project_paths.h"

namespace vergence {
namespace {

using Arguments = std::vector<std::string>;

std::string python_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal +=
        static_cast<unsigned char>(letter) < ' ' ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
  }
  return literal + '"';
}

std::string python_value(const Parameters& parameters, const Parameter& parameter) {
  using enum Domain::Kind;
  const Domain::Kind kind = parameter.domain.kind;
  if (kind == Switch) return parameters.is_on(parameter) ? "True" : "False";
  const bool is_number = (kind == Integer || kind == Real) && !parameters.is_automatic(parameter);
  return is_number ? parameters.text(parameter) : python_string(parameters.text(parameter));
}

/// A long call gets a line for each argument.
std::string python_call(const std::string& start, const Arguments& arguments) {
  constexpr size_t kLongestLine = 100;
  std::string line = fmt::format("{}({})\n", start, fmt::join(arguments, ", "));
  return line.size() <= kLongestLine
             ? line
             : fmt::format("{}(\n    {},\n)\n", start, fmt::join(arguments, ",\n    "));
}

Arguments python_paths(const std::vector<Path>& paths) {
  Arguments literals;
  for (const Path& path : paths) literals.push_back(python_string(plain_path(path).string()));
  return literals;
}

void add_layout(const Project& project, Arguments& arguments) {
  if (project.source != SourceOptions())
    arguments.push_back("layout=" + python_string(project.source.layout));
}

Arguments matcher_arguments(const Project& project) {
  const DisparityRange range = project.parameters.range();
  Arguments arguments = {fmt::format("disparities=({}, {})", range.min, range.max())};
  const CameraOptions& camera = project.options.camera;
  if (!camera.calibration.empty()) arguments.emplace_back("calibration=rig");
  for (const LengthUnit& unit : kLengthUnits) {
    if (camera.metres_per_unit == unit.metres)
      arguments.push_back("baseline_unit=" + python_string(unit.symbol));
  }
  if (camera.focal_px && camera.baseline) {
    arguments.push_back("focal=" + number_text(*camera.focal_px));
    arguments.push_back("baseline=" + number_text(*camera.baseline));
  }
  const Corrections& corrections = project.options.corrections;
  if (corrections.swap || corrections.order_is_given)
    arguments.emplace_back(corrections.swap ? "swap=True" : "swap=False");
  if (project.parameters.is(choices::kMatcherNetwork))
    arguments.push_back("network=" + python_string(project.parameters.text(keys::kNetworkFile)));
  if (corrections.vertical) arguments.emplace_back("vertical=True");
  if (corrections.bayer != Bayer::Auto)
    arguments.push_back("bayer=" + python_string(name_of(corrections.bayer)));
  if (!corrections.check) arguments.emplace_back("check=False");
  if (corrections.rectify != Rectify::Auto)
    arguments.push_back("rectify=" + python_string(name_of(corrections.rectify)));
  if (corrections.shift != 0 || corrections.shift_is_given)
    arguments.push_back("shift=" + number_text(corrections.shift));
  return arguments;
}

std::string save_call(const Project& project, const ExportKind& kind) {
  Arguments arguments = {python_string(std::string(kind.usual_name) + kind.formats.front().extension)};
  if (&kind != &exports::kDisparity) arguments.push_back(python_string(kind.name()));
  if (const CloudFilter& filter = project.view.cloud.filter; &kind == &exports::kCloud) {
    if (filter.is_clean) arguments.emplace_back("cloud_clean=True");
    if (filter.nearest_m > 0) arguments.push_back("cloud_near=" + number_text(filter.nearest_m));
    if (std::isfinite(filter.farthest_m)) arguments.push_back("cloud_far=" + number_text(filter.farthest_m));
  }
  return python_call("result.save", arguments);
}

}  // namespace

std::string match_script(const Project& project, const ExportKind* also) {
  std::string script = "import vergence\n\n";
  if (const std::vector<Path>& files = project.options.camera.calibration; !files.empty())
    script += python_call("rig = vergence.Calibration.load", python_paths(files));
  script += python_call("matcher = vergence.Matcher", matcher_arguments(project));
  for (const Parameter* parameter : changed_parameters(project)) {
    if (parameter->is_for_matching() || (parameter->is_for_stixels() && also == &exports::kStixels))
      script += python_call("matcher.set",
                            {python_string(parameter->key), python_value(project.parameters, *parameter)});
  }
  Arguments inputs = python_paths(project.inputs);
  add_layout(project, inputs);
  script += "\n" + python_call("frames = vergence.open", inputs);
  script += fmt::format("result = matcher.match(frames[{}])\n", project.frame.index);
  script += save_call(project, exports::kDisparity);
  return also == nullptr || also == &exports::kDisparity ? script : script + save_call(project, *also);
}

std::string superres_script(const Project& project) {
  Arguments arguments = {fmt::format("[{}]", fmt::join(python_paths(project.inputs), ", "))};
  add_layout(project, arguments);
  if (const std::optional<Camera> camera = recorded_camera(project))
    arguments.push_back("camera=" + python_string(kCameraNames.at(static_cast<size_t>(*camera))));
  arguments.push_back(fmt::format("reference={}", project.frame.index));
  if (const cv::Rect& region = project.superres_region; !region.empty())
    arguments.push_back(
        fmt::format("region=({}, {}, {}, {})", region.x, region.y, region.width, region.height));
  Arguments settings;
  for (const Parameter* parameter : changed_parameters(project)) {
    if (parameter->is_for_superres())
      settings.push_back(python_string(parameter->key) + ": " + python_value(project.parameters, *parameter));
  }
  if (!settings.empty()) arguments.push_back(fmt::format("parameters={{{}}}", fmt::join(settings, ", ")));
  return "import vergence\n\n" + python_call("image = vergence.super_resolve", arguments);
}

}  // namespace vergence
