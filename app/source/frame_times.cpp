#include "app/source/frame_times.h"

#include <charconv>
#include <fstream>

#include "app/core/numbers.h"
#include "app/io/files.h"
#include "app/source/data_sets.h"
#include "app/source/time_stamps.h"

namespace vergence {
namespace {

std::optional<double> seconds_in(const std::string& text) {
  const std::optional<TimeStamp> stamp = time_stamp_in(text);
  if (!stamp || stamp->unit_s == 0) return std::nullopt;
  return static_cast<double>(stamp->time * stamp->unit_s);
}

/// A recording's date with a frame's number behind it reads as a time, and so does a count in another unit.
/// The intervals that they give are those of no camera.
bool have_plausible_intervals(const std::vector<ListedFrame>& frames) {
  constexpr long double kShortestS = 0.0015;
  constexpr long double kLongestS = 3600;
  if (frames.size() < 2) return true;
  const std::optional<TimeStamp> first = time_stamp_in(frames[0].files[0].stem());
  const std::optional<TimeStamp> second = time_stamp_in(frames[1].files[0].stem());
  if (!first || !second) return false;
  const long double interval = std::abs(second->time * second->unit_s - first->time * first->unit_s);
  return interval >= kShortestS && (first->unit_s == 1 || interval < kLongestS);
}

}  // namespace

FrameTimes::FrameTimes(const std::vector<ListedFrame>& frames)
    : are_names_times_(have_plausible_intervals(frames)) {}

std::optional<double> FrameTimes::of(const ListedFrame& frame) const {
  const Path& left = frame.files.front();
  const std::optional<double> listed = in_kitti_list(left);
  if (listed || data_set_of(left, frame.files.back()).name.starts_with("KITTI")) return listed;
  // The name of a stack can only be the time of its first page.
  return are_names_times_ && frame.page == 0 ? seconds_in(left.stem()) : std::nullopt;
}

/// A file's number is that of its line, so a sequence that lacks frames keeps its times. The odometry set
/// lists seconds, and the raw one dates.
std::optional<double> FrameTimes::in_kitti_list(const Path& left) const {
  const std::string stem = left.stem();
  size_t number = 0;
  if (std::from_chars(stem.data(), stem.data() + stem.size(), number).ptr != stem.data() + stem.size())
    return std::nullopt;
  const Path folder = absolute_path(left).parent_path();
  const Path list = folder.parent_path() / (folder.filename() == "data" ? "timestamps.txt" : "times.txt");

  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = lines_by_list_.try_emplace(list);
  std::vector<std::string>& lines = entry->second;
  if (is_new && is_existing_file(list)) {
    std::ifstream file(list);
    for (std::string line; std::getline(file, line);) lines.emplace_back(trimmed(line));
  }
  if (number >= lines.size()) return std::nullopt;
  return lines[number].find(':') == std::string::npos ? parse_number(lines[number])
                                                      : seconds_in(lines[number]);
}

}  // namespace vergence
