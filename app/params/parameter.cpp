#include "app/params/parameter.h"

#include <fmt/format.h>
#include <cmath>
#include <unordered_map>

#include "app/core/numbers.h"
#include "app/params/rows.h"
#include "gpu/runtime/error.h"

namespace vergence {

bool Domain::contains(double value) const {
  if (is_automatic(value)) return true;
  return value >= min && value <= max && (kind == Kind::Real || std::fmod(value - min, step) == 0);
}

std::string Domain::description() const {
  if (kind == Kind::Switch) return "true or false";
  if (kind == Kind::File) return "a file's path";
  if (kind == Kind::Choice) return alternatives_text(choices);
  if (kind == Kind::Integer && min + step == max)
    return fmt::format("{} or {}", number_text(min), number_text(max));
  const std::string bounds =
      " from " + number_text(min) + " to " + number_text(max) + (may_be_automatic ? ", or auto" : "");
  if (kind == Kind::Real) return "a number" + bounds;
  return (step == 2 ? "an odd number" : "a whole number") + bounds;
}

std::string Domain::text_of(double value) const {
  if (kind == Kind::Switch) return value != 0 ? "true" : "false";
  if (kind == Kind::File) return {};
  if (is_automatic(value)) return "auto";
  return kind == Kind::Choice ? choices.at(static_cast<size_t>(value)) : number_text(value);
}

const std::vector<Parameter>& parameter_table() {
  static const std::vector<Parameter> table = [] {
    std::vector<Parameter> rows = matching_rows();
    for (Parameter& row : rows) {
      row.is_for_own_matchers = row.stage != Stage::Limits && row.stage != Stage::Temporal &&
                                !row.is_for_range() && row.key != keys::kMatcher.name;
    }
    const std::vector<Parameter> external = external_rows();
    rows.insert(std::ranges::find(rows, Stage::Temporal, &Parameter::stage), external.begin(),
                external.end());
    std::ranges::copy(stixel_rows(), std::back_inserter(rows));
    std::ranges::copy(superres_rows(), std::back_inserter(rows));
    return rows;
  }();
  return table;
}

Key::operator const Parameter&() const {
  return parameter_named(name);
}

const Parameter& parameter_named(std::string_view key) {
  static const auto by_key = [] {
    std::unordered_map<std::string_view, const Parameter*> index;
    for (const Parameter& parameter : parameter_table()) index.emplace(parameter.key, &parameter);
    // OpenCV's users know the range by these names.
    index.emplace("opencv.min_disparity", index.at(keys::kRangeMin.name));
    index.emplace("opencv.num_disparities", index.at(keys::kRangeCount.name));
    return index;
  }();
  const auto found = by_key.find(key);
  if (found != by_key.end()) return *found->second;
  throw Error(fmt::format("There is no parameter '{}'; 'vergence-cli params' lists them.", key));
}

}  // namespace vergence
