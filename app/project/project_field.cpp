#include "app/project/project_field.h"

#include <fmt/format.h>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/core/numbers.h"

namespace vergence {

void ProjectField::refuse(const std::string& fault) const {
  fail_to_read(*file_, "it is damaged, since its '" + place_ + "' " + fault);
}

bool ProjectField::has(const std::string& key) const {
  return value_->contains(key);
}

ProjectField ProjectField::operator[](const std::string& key) const {
  const std::string place = place_.empty() ? key : place_ + "/" + key;
  if (!has(key)) ProjectField(*file_, *value_, place).refuse("is missing");
  return {*file_, value_->at(key), place};
}

std::vector<std::string> ProjectField::keys() const {
  if (!value_->is_object()) refuse("is not an object");
  std::vector<std::string> names;
  for (const auto& item : value_->items()) names.push_back(item.key());
  return names;
}

std::vector<ProjectField> ProjectField::items(std::optional<size_t> count) const {
  if (!value_->is_array()) refuse("is not a list");
  if (count && value_->size() != *count) refuse("is not a list of " + std::to_string(*count));
  std::vector<ProjectField> fields;
  for (const nlohmann::json& item : *value_)
    fields.emplace_back(*file_, item, place_ + "/" + std::to_string(fields.size()));
  return fields;
}

bool ProjectField::is_null() const {
  return value_->is_null();
}

bool ProjectField::flag() const {
  if (!value_->is_boolean()) refuse("is not true or false");
  return value_->get<bool>();
}

const std::string& ProjectField::text() const {
  if (!value_->is_string()) refuse("is not a text");
  const auto& text = value_->get_ref<const std::string&>();
  if (text.find('\0') != std::string::npos) refuse("holds a null character");
  return text;
}

std::string ProjectField::scalar_text() const {
  return value_->is_number() || value_->is_boolean() ? value_->dump() : text();
}

double ProjectField::number(double min, double max) const {
  if (!value_->is_number() || value_->get<double>() < min || value_->get<double>() > max)
    refuse(fmt::format("is not a number from {} to {}", number_text(min), number_text(max)));
  return value_->get<double>();
}

std::optional<double> ProjectField::number_if_given(const std::string& key, double min, double max) const {
  return has(key) ? std::optional((*this)[key].number(min, max)) : std::nullopt;
}

int ProjectField::whole(int min, int max) const {
  const double value = number(min, max);
  if (value != std::floor(value)) refuse("is not a whole number");
  return static_cast<int>(value);
}

size_t ProjectField::position_in(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) refuse("is not " + alternatives_text({names.begin(), names.end()}));
  return found - names.begin();
}

}  // namespace vergence
