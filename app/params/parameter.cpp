#include "app/params/parameter.h"

#include <fmt/format.h>
#include <cmath>
#include <unordered_map>

#include "app/core/numbers.h"
#include "app/params/rows.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

bool is_interval(const Domain& domain) {
  return domain.kind == Domain::Kind::Real ||
         (domain.kind == Domain::Kind::Integer && domain.min + domain.step != domain.max);
}

std::string bounds_text(const Domain& domain, const std::string& unit) {
  return fmt::format("{} to {}{}{}", number_text(domain.min), number_text(domain.max), unit,
                     domain.may_be_automatic ? ", or auto" : "");
}

}  // namespace

bool Domain::contains(double value) const {
  if (is_automatic(value)) return true;
  return value >= min && value <= max && (kind == Kind::Real || std::fmod(value - min, step) == 0);
}

std::string Domain::summary(const std::string& unit) const {
  if (kind == Kind::Switch) return "true or false";
  if (kind == Kind::File) return "a file's path";
  if (kind == Kind::Choice) return alternatives_text(choices);
  if (!is_interval(*this)) return fmt::format("{} or {}{}", number_text(min), number_text(max), unit);
  return (kind == Kind::Real ? "" : step == 2 ? "odd, " : "whole, ") + bounds_text(*this, unit);
}

std::string Domain::description() const {
  if (!is_interval(*this)) return summary({});
  const char* number = kind == Kind::Real ? "a number" : step == 2 ? "an odd number" : "a whole number";
  return fmt::format("{} from {}", number, bounds_text(*this, {}));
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
