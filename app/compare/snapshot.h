#pragma once

#include "app/evaluate/scores.h"
#include "app/params/parameters.h"
#include "app/source/source.h"

namespace vergence {

/// Finds a frame again, also after others have come or gone.
struct FrameName {
  size_t index = 0;
  std::string name{};

  std::optional<size_t> find_in(const Source& source) const;
};

/// Tells pairs apart by their pixels, wherever their files lie.
struct Fingerprint {
  uint64_t left = 0;  ///< A disparity map belongs to this view.
  uint64_t right = 0;

  bool operator==(const Fingerprint&) const = default;
};

Fingerprint fingerprint_of(const StereoPair& pair);

/// A disparity map that is kept to compare with.
struct Snapshot {
  std::string name;
  cv::Mat1f disparity;  ///< Invalid pixels are +infinity.
  FrameName frame{};
  Fingerprint fingerprint{};
  std::optional<Parameters> parameters{};  ///< Another tool's map has none.
  std::string origin{};                    ///< This says where another tool's map came from.
  std::optional<Scores> scores{};          ///< These are the headline scores at the time it was pinned.
  Path folder{};  ///< If it is not empty, it has a map for each frame, and the snapshot follows the timeline.

  bool belongs_to(const Fingerprint& pair, cv::Size size) const {
    return fingerprint.left == pair.left && disparity.size() == size;
  }
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

/// The parameters of matching that differ, without those that neither setting uses.
std::vector<const Parameter*> matching_differences(const Parameters& one, const Parameters& other);

}  // namespace vergence
