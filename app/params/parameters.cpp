#include "app/params/parameters.h"

#include <fmt/format.h>
#include <filesystem>

#include "app/core/numbers.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

[[noreturn]] void reject(const Parameter& parameter, std::string_view given) {
  throw Error(fmt::format("{} must be {}, not '{}'.", parameter.key, parameter.domain.description(), given));
}

std::optional<double> parse_value(const Domain& domain, std::string_view text) {
  if (domain.kind == Domain::Kind::Choice) {
    const auto choice = std::ranges::find(domain.choices, text);
    if (choice == domain.choices.end()) return std::nullopt;
    return choice - domain.choices.begin();
  }
  if (domain.kind == Domain::Kind::Switch) {
    if (text == "true" || text == "on") return 1;
    if (text == "false" || text == "off") return 0;
  }
  if (domain.may_be_automatic && text == "auto") return kAutomatic;
  const std::optional<double> number = parse_number(text);
  return number && domain.is_automatic(*number) ? std::nullopt : number;
}

}  // namespace

Parameters::Parameters() {
  for (const Parameter& parameter : parameter_table()) values_.push_back(parameter.initial);
}

std::string Parameters::text(const Parameter& parameter) const {
  const auto path = paths_.find(index_of(parameter));
  return path != paths_.end() ? path->second : parameter.domain.text_of(value(parameter));
}

void Parameters::set(const Parameter& parameter, double value) {
  if (!parameter.domain.contains(value)) reject(parameter, number_text(value));
  values_[index_of(parameter)] = value;
}

void Parameters::set_text(const Parameter& parameter, std::string_view text) {
  if (parameter.is_file()) {
    paths_.erase(index_of(parameter));
    if (!text.empty()) paths_[index_of(parameter)] = std::filesystem::absolute(text);
    return;
  }
  const std::optional<double> value = parse_value(parameter.domain, trimmed(text));
  if (!value) reject(parameter, text);
  set(parameter, *value);
}

void Parameters::copy(const Parameter& parameter, const Parameters& other) {
  if (parameter.is_file()) set_text(parameter, other.text(parameter));
  values_[index_of(parameter)] = other.value(parameter);
}

bool Parameters::agrees_on(const Parameter& parameter, const Parameters& other) const {
  return parameter.is_file() ? text(parameter) == other.text(parameter)
                             : value(parameter) == other.value(parameter);
}

void Parameters::assign(std::string_view assignment) {
  const auto [parameter, text] = split_assignment(assignment);
  set_text(parameter, text);
}

void Parameters::set_range(DisparityRange range) {
  set(keys::kRangeMin, range.min);
  set(keys::kRangeCount, range.count);
}

std::vector<std::filesystem::path> Parameters::files() const {
  std::vector<std::filesystem::path> all;
  for (const auto& [index, path] : paths_) all.emplace_back(path);
  return all;
}

std::vector<double> Parameters::values_for(Stage stage) const {
  std::vector<double> values;
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.stage == stage) values.push_back(applies(parameter) ? value(parameter) : parameter.initial);
  }
  return values;
}

std::pair<const Parameter&, std::string_view> split_assignment(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw Error(fmt::format("A setting looks like sgm.p2=120, not '{}'.", assignment));
  return {parameter_named(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1)};
}

DisparityRange parse_disparity_range(std::string_view text) {
  const size_t colon = text.find(':');
  const bool has_both_ends = colon != std::string_view::npos;
  const auto min = has_both_ends ? parse_number(text.substr(0, colon)) : 0;
  const auto last = parse_number(has_both_ends ? text.substr(colon + 1) : text);
  if (!min || !last || *min != std::floor(*min) || *last != std::floor(*last)) {
    throw Error(fmt::format("A disparity range looks like 128 or -16:47, not '{}'.", text));
  }
  const double count = has_both_ends ? *last - *min + 1 : *last;
  if (count < 1) throw Error(fmt::format("The disparity range '{}' is empty.", text));
  if (count > kMaxDisparityCount || std::abs(*min) > kMaxSide) {
    throw Error(
        fmt::format("The disparity range '{}' is beyond the limits of {} disparities, starting within ±{}.",
                    text, kMaxDisparityCount, kMaxSide));
  }
  return {static_cast<int>(*min), static_cast<int>(count)};
}

}  // namespace vergence
