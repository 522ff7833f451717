#pragma once

#include <filesystem>
#include <map>

#include "app/params/parameter.h"
#include "gpu/runtime/volume.h"

namespace vergence {

/// A valid value for every parameter. Setters throw Error for a value out of range.
class Parameters {
 public:
  /// Every parameter starts at its default.
  Parameters();

  double value(const Parameter& parameter) const { return values_[index_of(parameter)]; }
  int integer(const Parameter& parameter) const { return static_cast<int>(value(parameter)); }
  float real(const Parameter& parameter) const { return static_cast<float>(value(parameter)); }
  bool is_on(const Parameter& parameter) const { return value(parameter) != 0; }
  bool is_automatic(const Parameter& parameter) const {
    return parameter.domain.is_automatic(value(parameter));
  }
  /// The value as `set_text` takes it; for a choice its name, and for a file its absolute path or nothing.
  std::string text(const Parameter& parameter) const;
  bool is(const Choice& choice) const {
    const Parameter& parameter = choice.key;
    return parameter.domain.choices.at(integer(parameter)) == choice.name;
  }
  bool has_opencv_matcher() const { return is(choices::kMatcherOpencvSgbm) || is(choices::kMatcherOpencvBm); }
  bool has_external_matcher() const { return !is(choices::kMatcherSgm) && !is(choices::kMatcherBp); }
  /// Whether our refining network runs.
  bool refines() const { return is_on(keys::kRefinePasses) && !has_external_matcher(); }
  DisparityRange range() const { return {integer(keys::kRangeMin), integer(keys::kRangeCount)}; }

  void set(const Parameter& parameter, double value);
  void set_text(const Parameter& parameter, std::string_view text);
  /// Takes one parameter's value from `other`.
  void copy(const Parameter& parameter, const Parameters& other);
  bool agrees_on(const Parameter& parameter, const Parameters& other) const;
  /// Takes "KEY=VALUE".
  void assign(std::string_view assignment);
  void set_range(DisparityRange range);

  /// Turns off what came after release 0.2.0 and is on by default. Saved settings start from this, so that
  /// those which lack the keys give the results that they gave.
  void keep_older_results() { set(keys::kFillLargestGuess, kGuessEverything); }

  bool applies(const Parameter& parameter) const {
    return (parameter.applies == nullptr || parameter.applies(*this)) &&
           !(parameter.is_for_own_matchers && has_external_matcher());
  }

  /// The values of the parameters that a stage reads, as far as they apply.
  std::vector<double> values_for(Stage stage) const;

  /// The files that the parameters name, such as weights.
  std::vector<std::filesystem::path> files() const;

  bool operator==(const Parameters&) const = default;

 private:
  static size_t index_of(const Parameter& parameter) { return &parameter - parameter_table().data(); }

  std::vector<double> values_;
  /// The files' paths, by their row's index. Empty ones are left out.
  std::map<size_t, std::string> paths_;
};

/// Splits "KEY=VALUE". Throws Error if there is no such parameter.
std::pair<const Parameter&, std::string_view> split_assignment(std::string_view assignment);

/// Takes "N" (0 to N − 1) or "MIN:MAX" (inclusive).
DisparityRange parse_disparity_range(std::string_view text);

}  // namespace vergence
