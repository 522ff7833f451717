#include "app/source/time_stamps.h"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cmath>
#include <regex>

#include "app/core/quantile.h"

namespace vergence {
namespace {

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

/// A whole number is a time if it counts seconds, or milli-, micro- or nanoseconds, from 1970 to a day after
/// 2001. Those of frames are shorter, or are padded with zeros.
long double unit_of_number(const std::string& digits) {
  const size_t length = digits.size();
  const bool is_time =
      length >= 10 && length <= 19 && length % 3 == 1 && digits[0] >= '1' && digits[0] <= '3';
  return is_time ? std::pow(10.0L, 10 - static_cast<int>(length)) : 0;
}

/// Such names as "take2.0001" and "0000000007_10" end in a counter, and not in a fraction of a second.
bool is_seconds_with_fraction(const std::smatch& found) {
  const bool follows_letter =
      found.position(1) > 0 && std::isalpha(static_cast<unsigned char>(found[1].first[-1])) != 0;
  return unit_of_number(found[2]) == 1 || (found[3] == "." && !follows_letter);
}

}  // namespace

long double median_interval(const Times& times) {
  Times intervals;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) intervals.push_back(times[i] - times[i - 1]);
  }
  if (intervals.empty()) return INFINITY;
  return ranked(intervals, (intervals.size() - 1) / 2);
}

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
  // Of two dates, the first names the recording.
  static const std::regex date(
      R"(^(?:.*\D)?((20\d\d)\D?([01]\d)\D?([0-3]\d)\D{0,4}([0-2]\d)\D?([0-5]\d)\D?([0-5]\d)(\D?)(\d*)))");
  static const std::regex seconds(R"((?:^|\D)((\d{10}|\d+(?=\.))([._-])(\d+)))");
  static const std::regex number(R"(\d+)");
  std::smatch found;
  if (std::regex_search(stem, found, date)) {
    const auto part = [&](int group) { return std::stoi(found[group]); };
    const std::chrono::sys_days day = std::chrono::year(part(2)) / part(3) / part(4);
    const auto whole = ((day.time_since_epoch().count() * 24L + part(5)) * 60 + part(6)) * 60 + part(7);
    return TimeStamp{whole + fraction_of_second(found[8], found[9]), found[1], 1};
  }
  std::string longest;
  for (std::sregex_iterator run(stem.begin(), stem.end(), number), end; run != end; ++run) {
    if (run->str().size() >= longest.size()) longest = run->str();
  }
  if (longest.empty()) return {};
  if (std::regex_search(stem, found, seconds) && found[1].str().size() > longest.size())
    return TimeStamp{value_of_digits(found[2]) + fraction_of_second(found[3], found[4]), found[1],
                     is_seconds_with_fraction(found) ? 1.0L : 0.0L};
  return TimeStamp{value_of_digits(longest), longest, unit_of_number(longest)};
}

}  // namespace vergence
