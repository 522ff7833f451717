#pragma once

#include <mutex>

#include "app/input/input.h"
#include "app/sequence/drive.h"

namespace vergence {

/// The drive as the camera of one of its frames sees it.
struct DriveScene {
  std::vector<ColoredPoint> points;
  std::vector<cv::Vec3f> path;
  float voxel_m = 0;
  size_t frames = 0;
};

/// A Drive over consecutive frames. Any thread may use it.
class SharedDrive {
 public:
  /// Goes on if this is the next frame, and starts anew after a jump or with other settings.
  void take(const SharedInput& input, const MatchResult& result);
  /// It is empty unless the result's frame is in the latest stretch.
  DriveScene scene_from(const MatchResult& result) const;
  /// The latest stretch as a PLY file, in the coordinates of the first frame that was fused.
  std::string encode() const;

 private:
  mutable std::mutex mutex_;
  std::weak_ptr<const Input> input_;
  Parameters parameters_;
  size_t first_ = 0;
  Drive drive_;
};

}  // namespace vergence
