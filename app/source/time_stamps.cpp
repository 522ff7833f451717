#include "app/source/time_stamps.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <regex>

#include "app/core/quantile.h"

namespace vergence {
namespace {

long double median_interval(const Times& times) {
  Times intervals;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) intervals.push_back(times[i] - times[i - 1]);
  }
  if (intervals.empty()) return INFINITY;
  return ranked(intervals, (intervals.size() - 1) / 2);
}

size_t nearest_index(const Times& times, long double time) {
  const size_t after = std::ranges::lower_bound(times, time) - times.begin();
  if (after == 0) return 0;
  return after < times.size() && times[after] - time < time - times[after - 1] ? after : after - 1;
}

long double value_of_digits(const std::string& digits) {
  long double value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

/// After a point, the digits are decimals. After anything else they count milli-, micro- or nanoseconds,
/// perhaps without their leading zeros.
long double fraction_of_second(const std::string& separator, const std::string& digits) {
  const size_t places = separator == "." ? digits.size() : (digits.size() + 2) / 3 * 3;
  return value_of_digits(digits) / std::pow(10.0L, places);
}

}  // namespace

std::vector<IndexPair> pair_by_time(const Times& left, const Times& right) {
  if (left.empty() || right.empty()) return {};
  const long double tolerance = std::min(median_interval(left), median_interval(right)) / 4;
  std::vector<IndexPair> pairs;
  for (size_t first = 0; first < left.size(); ++first) {
    const size_t second = nearest_index(right, left[first]);
    if (nearest_index(left, right[second]) == first && std::abs(left[first] - right[second]) <= tolerance)
      pairs.emplace_back(first, second);
  }
  return pairs;
}

std::optional<TimeStamp> time_stamp_in(const std::string& stem) {
  static const std::regex date(
      R"((?:^|\D)((20\d\d)\D?([01]\d)\D?([0-3]\d)\D{0,4}([0-2]\d)\D?([0-5]\d)\D?([0-5]\d)(\D?)(\d*)))");
  static const std::regex seconds(R"((?:^|\D)((\d{10}|\d+(?=\.))([._-])(\d+)))");
  static const std::regex number(R"(\d+)");
  std::smatch found;
  if (std::regex_search(stem, found, date)) {
    const auto part = [&](int group) { return std::stoi(found[group]); };
    const std::chrono::sys_days day = std::chrono::year(part(2)) / part(3) / part(4);
    const auto whole = ((day.time_since_epoch().count() * 24L + part(5)) * 60 + part(6)) * 60 + part(7);
    return TimeStamp{whole + fraction_of_second(found[8], found[9]), found[1]};
  }
  std::string longest;
  for (std::sregex_iterator run(stem.begin(), stem.end(), number), end; run != end; ++run) {
    if (run->str().size() >= longest.size()) longest = run->str();
  }
  if (longest.empty()) return {};
  if (std::regex_search(stem, found, seconds) && found[1].str().size() > longest.size())
    return TimeStamp{value_of_digits(found[2]) + fraction_of_second(found[3], found[4]), found[1]};
  return TimeStamp{value_of_digits(longest), longest};
}

}  // namespace vergence
