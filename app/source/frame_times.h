// When the frames in image files were taken.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "app/source/frame_list.h"

namespace vergence {

/// Reads times from the files' names, or from a list beside their folder, as KITTI has it. Any thread may use
/// it.
class FrameTimes {
 public:
  explicit FrameTimes(const std::vector<ListedFrame>& frames);

  /// In seconds. It is empty if nothing tells, or if a list's line for this frame is missing or damaged.
  std::optional<double> of(const ListedFrame& frame) const;

 private:
  std::optional<double> in_kitti_list(const Path& left) const;

  bool are_names_times_;
  mutable std::mutex mutex_;
  mutable std::map<Path, std::vector<std::string>> lines_by_list_;
};

}  // namespace vergence
