#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <vector>

#include "app/io/files.h"

namespace vergence {

/// A value in a project file. Each way to read it throws Error, naming the file and the place, unless it
/// fits.
class ProjectField {
 public:
  ProjectField(const Path& file, const nlohmann::json& value, std::string place = {})
      : file_(&file), value_(&value), place_(std::move(place)) {}

  bool has(const std::string& key) const;
  ProjectField operator[](const std::string& key) const;
  std::vector<std::string> keys() const;
  /// The items of a list. If `count` is given, there must be exactly that many.
  std::vector<ProjectField> items(std::optional<size_t> count = {}) const;

  bool is_null() const;
  bool flag() const;
  const std::string& text() const;
  /// A text, number or switch, as it would be typed.
  std::string scalar_text() const;
  double number(double min, double max) const;
  std::optional<double> number_if_given(const std::string& key, double min, double max) const;
  int whole(int min, int max) const;

  template <class Choice>
  Choice choice(std::span<const std::string_view> names) const {
    return static_cast<Choice>(position_in(names));
  }

  /// Throws an Error that names this value's place in the file, followed by `fault`.
  [[noreturn]] void refuse(const std::string& fault) const;

 private:
  size_t position_in(std::span<const std::string_view> names) const;

  const Path* file_;
  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace vergence
