#include "app/params/parameter_file.h"

#include <fmt/format.h>
#include <cmath>
#include "app/params/parameter_json.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

constexpr int kDeepestSetting = 8;
/// A real one has 3 KiB.
constexpr size_t kLargestParameterFile = 128 << 10;

Json parse_json(const Path& path) {
  std::error_code error_of_size;
  if (std::filesystem::file_size(path, error_of_size) > kLargestParameterFile && !error_of_size)
    fail_to_read(path, "it is far too large for a parameter file");
  const std::string text = read_file(path);
  // nlohmann::ordered_json copies itself recursively as it grows, so deep nesting would overflow the stack.
  const auto refuse_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kDeepestSetting) fail_to_read(path, "it is nested too deeply for a parameter file");
    return true;
  };
  try {
    return Json::parse(text, refuse_depth, true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    fail_to_read(path, fmt::format("line {} is not valid JSON in UTF-8", line));
  } catch (const Json::out_of_range&) {
    fail_to_read(path, "it has a number that is too large");
  }
}

/// A relative path in a parameter file starts at that file's folder.
std::string setting_text(const Parameter& parameter, const Json& value, const Path& file) {
  if (parameter.is_file() && !value.is_string()) throw Error(parameter.key + " must be a path in quotes.");
  if (!value.is_string()) return value.is_structured() ? "…" : value.dump();
  const auto text = value.get<std::string>();
  return parameter.is_file() && !text.empty() ? (file.parent_path() / text).string() : text;
}

Corrections corrections_in(const Json& file, const Path& path) {
  if (!file.contains("corrections")) return {};
  const Json& saved = file["corrections"];
  try {
    const auto rectify = choice_named<Rectify>(kRectifyNames, saved.value("rectify", "auto"));
    const auto bayer = choice_named<Bayer>(kBayerNames, saved.value("bayer", "auto"));
    const double shift = saved.value("shift", 0.0);
    if (rectify && bayer && std::abs(shift) <= kMaxSide) {
      return {.swap = saved.value("swap", false),
              .rectify = *rectify,
              .shift = shift,
              .check = saved.value("check", true),
              .order_is_given = saved.value("order_is_given", false),
              .shift_is_given = saved.value("shift_is_given", false),
              .vertical = saved.value("vertical", false),
              .bayer = *bayer};
    }
  } catch (const Json::type_error&) {  // NOLINT(bugprone-empty-catch): the sentence below covers it.
  }
  fail_to_read(path, R"(its corrections should look like {"swap": false, "rectify": "auto", "shift": 0})");
}

/// The numbers that a user can give for the cameras, by their names in the file.
constexpr std::pair<const char*, std::optional<double> CameraOptions::*> kCameraNumbers[] = {
    {"focal_px", &CameraOptions::focal_px},
    {"baseline", &CameraOptions::baseline},
    {"metres_per_unit", &CameraOptions::metres_per_unit}};

CameraOptions camera_in(const Json& file, const Path& path) {
  CameraOptions camera;
  if (!file.contains("camera")) return camera;
  const Json& saved = file["camera"];
  bool is_sound = saved.is_object();
  try {
    for (const std::string& name : saved.value("calibration", std::vector<std::string>()))
      camera.calibration.push_back(path.parent_path() / name);
    for (const auto& [name, number] : kCameraNumbers) {
      if (saved.contains(name)) camera.*number = saved[name].get<double>();
      is_sound = is_sound && (camera.*number).value_or(1) > 0;
    }
    if (saved.contains("typed_for")) {
      const auto sides = saved["typed_for"].get<std::vector<double>>();
      is_sound = is_sound && sides.size() == 2 && std::ranges::min(sides) >= 1 &&
                 std::ranges::max(sides) <= kMaxSide;
      if (is_sound) camera.typed_for = cv::Size2d(sides[0], sides[1]);
    }
  } catch (const Json::type_error&) {
    is_sound = false;
  }
  if (!is_sound)
    fail_to_read(path,
                 "its camera should have a list of calibration files, or a positive focal_px and baseline, "
                 "and maybe the [width, height] that they are typed_for");
  return camera;
}

Json json_of_parameters(const Parameters& parameters, const Corrections& corrections, bool with_range) {
  Json file = {{"version", kParameterFileVersion}};
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.is_for_range() && !with_range) continue;
    file[parameter.key] = parameter.is_file() ? Json(parameters.text(parameter))
                                              : json_of(parameter.domain, parameters.value(parameter));
  }
  if (corrections != Corrections{}) file["corrections"] = json_of(corrections);
  return file;
}

std::string parameter_file_text(const Json& file) {
  return file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string encode_parameters(const Parameters& parameters, const Corrections& corrections, bool with_range) {
  return parameter_file_text(json_of_parameters(parameters, corrections, with_range));
}

std::string encode_parameters(const Parameters& parameters, const Corrections& corrections,
                              const CameraOptions& camera) {
  Json file = json_of_parameters(parameters, corrections, true);
  for (const Path& calibration : camera.calibration)
    file["camera"]["calibration"].push_back(absolute_path(calibration).string());
  for (const auto& [name, number] : kCameraNumbers) {
    if (camera.*number) file["camera"][name] = *(camera.*number);
  }
  if (camera.typed_for) file["camera"]["typed_for"] = {camera.typed_for->width, camera.typed_for->height};
  return parameter_file_text(file);
}

LoadedPreset read_parameter_file(const Path& path, const Parameters& base) {
  const Json file = parse_json(path);
  if (!file.is_object() || !file.contains("version") || !file["version"].is_number() || file["version"] < 1) {
    fail_to_read(path, "it is not a parameter file, which starts with {\"version\": 1");
  }
  if (file["version"] > kParameterFileVersion) {
    fail_to_read(
        path, fmt::format("it has format version {}, which needs a newer Vergence", file["version"].dump()));
  }
  LoadedPreset loaded{base, false, corrections_in(file, path), camera_in(file, path)};
  // A saved file has every key of its release; one that was typed has the defaults for what it leaves out.
  if (file.contains(keys::kFillMismatches.name)) loaded.parameters.keep_older_results();
  for (const auto& [key, value] : file.items()) {
    if (key == "version" || key == "corrections" || key == "camera") continue;
    try {
      const Parameter& parameter = parameter_named(key);
      loaded.parameters.set_text(parameter, setting_text(parameter, value, path));
      if (parameter.is_for_range()) loaded.has_range = true;
    } catch (const Error& error) {
      throw Error(fmt::format("In {}: {}", in_quotes(path), error.what()));
    }
  }
  return loaded;
}

}  // namespace vergence
