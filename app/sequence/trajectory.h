#pragma once

#include <string>
#include <vector>

#include "app/pipeline/pipeline.h"

namespace vergence {

enum class PoseFormat { Kitti, Tum };
inline constexpr std::array<std::string_view, 2> kPoseFormatNames = {"kitti", "tum"};

/// The path of the rectified left camera, in the coordinates of its first frame.
class Trajectory {
 public:
  struct Pose {
    cv::Affine3d to_world;
    std::optional<double> time_s;
    /// Nothing is known of the way from the frame before, so the pose is repeated and a new stretch begins.
    bool is_lost;
  };

  /// Adds the next frame. One that could not be matched has no motion.
  const Pose& add(const std::optional<cv::Affine3d>& motion, std::optional<double> time_s);

  const std::vector<Pose>& poses() const { return poses_; }
  std::vector<size_t> lost_frames() const;
  double length_m() const { return length_m_; }
  /// Says where the way was lost, and what that means for the poses.
  Findings notices() const;
  /// A line for each frame. Frames without a time stamp are `1 / rate_hz` apart, or else one second.
  std::string encode(PoseFormat format, double rate_hz) const;

 private:
  std::vector<Pose> poses_;
  double length_m_ = 0;
};

}  // namespace vergence
