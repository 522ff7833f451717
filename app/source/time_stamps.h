// Two cameras stamp the same moment a little differently, in their videos and in the names of their files.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace vergence {

/// Nanoseconds since 1970 need more digits than a double has.
using Times = std::vector<long double>;

/// The places of a left and a right frame in their lists.
using IndexPair = std::pair<size_t, size_t>;

/// The usual time between two frames of a sorted list, which is infinite if there is none.
long double median_interval(const Times& times);

/// Pairs each frame with the other camera's nearest, if that is within a quarter of the frame interval. Both
/// lists must be sorted.
std::vector<IndexPair> pair_by_time(const Times& left, const Times& right);

struct TimeStamp {
  long double time;  ///< Its unit is that of the name, or seconds for a date.
  std::string text;  ///< The part of the name that it was read from.
  /// The unit in seconds, or 0 for a number that may as well count frames.
  long double unit_s = 0;
};

/// Reads a date with a time, seconds with a fraction, or else the longest number, from a file's stem.
std::optional<TimeStamp> time_stamp_in(const std::string& stem);

}  // namespace vergence
