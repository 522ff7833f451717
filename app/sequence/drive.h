#pragma once

#include "app/sequence/trajectory.h"
#include "app/sequence/voxel_cloud.h"

namespace vergence {

/// What to ask of a SequencePipeline for a Drive, with or without its scene.
inline Extras extras_for_drive(bool has_scene) {
  return {.stixels = has_scene, .motion = true, .obstacles = has_scene, .still = has_scene};
}

/// The camera's path, and the frames along it fused into one scene without the things that move.
class Drive {
 public:
  /// Frames between which the motion was never lost. Nothing tells where one stretch lies from another.
  struct Stretch {
    size_t first;
    size_t count;
    VoxelCloud cloud;
  };

  /// Without a size, a voxel is a fifth of the baseline.
  explicit Drive(std::optional<double> voxel_m = {}) : voxel_m_(voxel_m) {}

  /// Adds the next frame. It is fused if its still pixels are known.
  void add(const MatchResult& result);
  /// Adds a frame that could not be matched.
  void skip() { trajectory_.add({}, {}); }

  const Trajectory& trajectory() const { return trajectory_; }
  /// These are null until a frame has been fused.
  const Stretch* latest_stretch() const { return latest_ ? &*latest_ : nullptr; }
  const Stretch* longest_stretch() const;
  /// The longest stretch as a PLY file, in the coordinates of the poses.
  std::string encode_scene() const;
  /// They say what that file lacks.
  Findings scene_notices() const;

 private:
  void fuse(const MatchResult& result, const cv::Affine3d& pose, VoxelCloud& cloud) const;

  std::optional<double> voxel_m_;
  Trajectory trajectory_;
  std::optional<Stretch> latest_;
  std::optional<Stretch> longest_earlier_;
};

}  // namespace vergence
