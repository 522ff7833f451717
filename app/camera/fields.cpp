#include "app/camera/fields.h"

#include <algorithm>

#include "app/core/numbers.h"

namespace vergence {

void Fields::add(const std::string& key, const std::vector<std::string>& words) {
  std::vector<std::string>& known = words_[case_folded(key)];
  // A key with two different values ends up with too many, which is reported if it is ever used.
  if (known != words) known.insert(known.end(), words.begin(), words.end());
}

bool Fields::has(const std::string& key) const {
  return words_.contains(case_folded(key));
}

bool Fields::has_any(const std::vector<std::string>& keys) const {
  return std::ranges::any_of(keys, [this](const std::string& key) { return has(key); });
}

const std::vector<std::string>& Fields::words(const std::string& key) const {
  if (!has(key)) fail("the key '" + key + "' is missing; add it, or export the calibration again");
  return words_.at(case_folded(key));
}

std::string Fields::word(const std::string& key) const {
  if (words(key).size() != 1) fail("'" + key + "' must be one word");
  return case_folded(words(key).front());
}

std::vector<double> Fields::numbers(const std::string& key) const {
  const auto parse = [&](const std::string& text) {
    constexpr size_t kLongestQuote = 40;
    const std::optional<double> value = parse_number(text);
    if (!value) {
      fail("'" + key + "' has '" + text.substr(0, kLongestQuote) + "', where a number such as 1.5 is needed");
    }
    return *value;
  };
  std::vector<double> values(words(key).size());
  std::ranges::transform(words(key), values.begin(), parse);
  return values;
}

std::vector<double> Fields::numbers(const std::string& key, size_t count) const {
  std::vector<double> values = numbers(key);
  if (values.size() != count) {
    fail("'" + key + "' must have " + (count == 1 ? "one number" : std::to_string(count) + " numbers") +
         ", but has " + std::to_string(values.size()));
  }
  return values;
}

cv::Size Fields::size(const std::string& key) const {
  const std::vector<double> sides = numbers(key, 2);
  return {as_count(key, sides[0]), as_count(key, sides[1])};
}

int Fields::as_count(const std::string& key, double value) const {
  constexpr double kLargest = 1e6;
  if (value < 1 || value > kLargest || value != std::floor(value)) {
    fail("'" + key + "' has " + number_text(value) + ", where a whole number of pixels is needed");
  }
  return static_cast<int>(value);
}

}  // namespace vergence
