// Pyramidal Lucas-Kanade, from a frame into the one before.
#pragma once

#include <optional>
#include <vector>

#include "gpu/sequence/corners.h"

namespace vergence {

struct PointTrack {
  /// Its disparity is invalid unless the corner lies on one consistent surface.
  StereoPoint now;
  /// Its disparity is invalid unless the corner was found, and on such a surface.
  StereoPoint before;

  bool is_found() const { return before.disparity != kInvalidDisparity; }
};

struct TrackingSettings {
  bool is_fine = false;  ///< The window has 8 pixels a side in place of 16, for small things.
  int levels = 8;        ///< At most so many of the pyramid are used.
  /// The search starts where this puts a corner, and its window is distorted as this distorts the surface.
  std::optional<StereoHomography> prediction{};
};

/// Gives a track for each corner, on the host.
std::vector<PointTrack> track_corners(Device& device, const SequenceFrame& now, const SequenceFrame& before,
                                      const Buffer<Corner>& corners, const TrackingSettings& settings);

}  // namespace vergence
