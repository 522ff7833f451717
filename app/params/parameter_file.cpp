#include "app/params/parameter_file.h"

#include <cmath>
#include "app/params/parameter_json.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

constexpr int kDeepestSetting = 8;

Json parse_json(const Path& path) {
  const std::string text = read_file(path);
  // The ordered kind copies as it grows, and so recurses as deep as a file nests.
  const auto refuse_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kDeepestSetting) fail_to_read(path, "it is nested too deeply for a parameter file");
    return true;
  };
  try {
    return Json::parse(text, refuse_depth, true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    fail_to_read(path, "line " + std::to_string(line) + " is not valid JSON in UTF-8");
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

}  // namespace

std::string encode_parameters(const Parameters& parameters, const Corrections& corrections) {
  Json file = {{"version", kParameterFileVersion}};
  for (const Parameter& parameter : parameter_table()) {
    file[parameter.key] = parameter.is_file() ? Json(parameters.text(parameter))
                                              : json_of(parameter.domain, parameters.value(parameter));
  }
  if (corrections != Corrections{}) {
    file["corrections"] = {{"swap", corrections.swap},
                           {"rectify", kRectifyNames.at(static_cast<size_t>(corrections.rectify))},
                           {"shift", corrections.shift}};
  }
  return file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Parameters read_parameters(const Path& path, Parameters base) {
  const Json file = parse_json(path);
  if (!file.is_object() || !file.contains("version") || !file["version"].is_number() || file["version"] < 1) {
    fail_to_read(path, "it is not a parameter file, which starts with {\"version\": 1");
  }
  if (file["version"] > kParameterFileVersion) {
    fail_to_read(path, "it has format version " + file["version"].dump() + ", which needs a newer Vergence");
  }
  for (const auto& [key, value] : file.items()) {
    if (key == "version" || key == "corrections") continue;
    try {
      base.set_text(parameter_named(key), setting_text(parameter_named(key), value, path));
    } catch (const Error& error) {
      throw Error("In " + in_quotes(path) + ": " + error.what());
    }
  }
  return base;
}

Corrections read_corrections(const Path& path) {
  const Json file = parse_json(path);
  if (!file.contains("corrections")) return {};
  const Json& saved = file["corrections"];
  try {
    const std::optional<Rectify> rectify = parse_rectify(saved.value("rectify", "auto"));
    const double shift = saved.value("shift", 0.0);
    if (rectify && std::abs(shift) <= kMaxSide) return {saved.value("swap", false), *rectify, shift};
  } catch (const Json::type_error&) {  // NOLINT(bugprone-empty-catch): the sentence below covers it.
  }
  fail_to_read(path, R"(its corrections should look like {"swap": false, "rectify": "auto", "shift": 0})");
}

std::optional<Rectify> parse_rectify(std::string_view name) {
  const auto* const found = std::ranges::find(kRectifyNames, name);
  return found == kRectifyNames.end() ? std::nullopt
                                      : std::optional(static_cast<Rectify>(found - kRectifyNames.begin()));
}

}  // namespace vergence
