#include <opencv2/core.hpp>

#include "app/project/command_line.h"

#include "app/core/numbers.h"
#include "app/project/project_paths.h"

namespace vergence {
namespace {

/// Paths are absolute, so that none can look like an option, and the command runs anywhere.
class CommandBuilder {
 public:
  CommandBuilder(const std::string& subcommand, const Project& project)
      : words{subcommand}, project_(project) {
    for (const Path& input : project.inputs) words.push_back(plain_path(input));
    if (project.source != SourceOptions()) add("--layout", project.source.layout);
  }

  void add(const std::string& option, const std::string& value) {
    if (value.starts_with('-')) return words.push_back(option + "=" + value);
    words.insert(words.end(), {option, value});
  }

  void add_pair() {
    if (project_.frame.index != 0) add("--frame", std::to_string(project_.frame.index));
    add_camera(project_.options.camera);
    const Corrections& corrections = project_.options.corrections;
    if (corrections.swap) words.emplace_back("--swap");
    if (!corrections.swap && corrections.order_is_given) words.emplace_back("--no-swap");
    if (corrections.vertical) words.emplace_back("--vertical");
    if (corrections.bayer != Bayer::Auto) add("--bayer", name_of(corrections.bayer));
    if (!corrections.check) words.emplace_back("--no-check");
    if (corrections.rectify != Rectify::Auto) add("--rectify", name_of(corrections.rectify));
    if (corrections.shift != 0 || corrections.shift_is_given) add("--shift", number_text(corrections.shift));
    const DisparityRange range = project_.parameters.range();
    add("--disparities", std::to_string(range.min) + ":" + std::to_string(range.max()));
    if (project_.parameters.is(choices::kMatcherNetwork))
      add("--network", project_.parameters.text(keys::kNetworkFile));
    add_settings(&Parameter::is_for_matching);
  }

  /// Adds --set for each wanted parameter that is not at its default.
  void add_settings(bool (Parameter::*is_wanted)() const) {
    for (const Parameter* parameter : changed_parameters(project_)) {
      if ((parameter->*is_wanted)())
        add("--set", parameter->key + "=" + project_.parameters.text(*parameter));
    }
  }

  void add_cloud_filter() {
    const CloudFilter& filter = project_.view.cloud.filter;
    if (filter.is_clean) words.emplace_back("--cloud-clean");
    if (filter.nearest_m > 0) add("--cloud-near", number_text(filter.nearest_m));
    if (std::isfinite(filter.farthest_m)) add("--cloud-far", number_text(filter.farthest_m));
  }

  void add_truth() {
    const TruthFiles& truth = project_.options.truth;
    add("--truth", plain_path(truth.disparity));
    if (!truth.mask.empty()) add("--mask", plain_path(truth.mask));
    if (truth.encoding.format != DisparityFormat::Auto)
      add("--truth-format",
          std::string(kDisparityFormatNames.at(static_cast<size_t>(truth.encoding.format))));
    if (truth.encoding.scale) add("--truth-scale", number_text(*truth.encoding.scale));
    if (project_.view.holes == Holes::CountAsBad) add("--holes", "bad");
  }

  CommandWords words;

 private:
  void add_camera(const CameraOptions& camera) {
    for (const Path& file : camera.calibration) add("--calib", plain_path(file));
    for (const LengthUnit& unit : kLengthUnits) {
      if (camera.metres_per_unit == unit.metres) add("--baseline-unit", unit.symbol);
    }
    if (!camera.focal_px || !camera.baseline) return;
    add("--focal", number_text(*camera.focal_px));
    add("--baseline", number_text(*camera.baseline));
  }

  const Project& project_;
};

std::string shell_word(const std::string& word) {
  constexpr std::string_view kHarmless =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./:,+-=";
  // zsh expands a leading "=".
  if (!word.empty() && word.front() != '=' && word.find_first_not_of(kHarmless) == std::string::npos)
    return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace

CommandWords match_command(const Project& project, const ExportKind* also) {
  CommandBuilder command("match", project);
  command.add_pair();
  command.add("-o", "disparity.pfm");
  if (also != nullptr)
    command.add(also->flag, std::string(also->usual_name) + also->formats.front().extension);
  if (also == &exports::kCloud) command.add_cloud_filter();
  if (also != nullptr && also->need == ExportNeed::Truth) command.add_truth();
  return command.words;
}

CommandWords stixels_command(const Project& project) {
  CommandBuilder command("stixels", project);
  command.add_pair();
  command.add_settings(&Parameter::is_for_stixels);
  command.add("-o", "stixels.json");
  return command.words;
}

CommandWords superres_command(const Project& project) {
  CommandBuilder command("superres", project);
  if (const std::optional<Camera> camera = recorded_camera(project))
    command.add("--camera", std::string(kCameraNames.at(static_cast<size_t>(*camera))));
  command.add("--reference", std::to_string(project.frame.index));
  if (const cv::Rect& region = project.superres_region; !region.empty())
    command.add("--region", cv::format("%d,%d,%d,%d", region.x, region.y, region.width, region.height));
  command.add_settings(&Parameter::is_for_superres);
  command.add("-o", "superres.png");
  return command.words;
}

std::string shell_line(const Path& program, const CommandWords& words) {
  std::string line = shell_word(program);
  for (const std::string& word : words) line += " " + shell_word(word);
  return line;
}

}  // namespace vergence
