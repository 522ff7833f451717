#include "app/sequence/drive.h"

#include <fmt/format.h>

#include "app/stages/transfer.h"

namespace vergence {

void Drive::add(const MatchResult& result) {
  const size_t index = trajectory_.poses().size();
  const Trajectory::Pose& pose = trajectory_.add(result.sequence.motion, result.sequence.time_s);
  const std::optional<Geometry>& camera = result.pair->geometry;
  if (result.sequence.still.empty() || !camera) return;
  voxel_m_ = voxel_m_.value_or(camera->baseline_m / 5);
  if (pose.is_lost || !latest_) {
    if (latest_ && longest_stretch() == &*latest_) longest_earlier_ = std::move(latest_);
    latest_ = {index, 0, VoxelCloud(*voxel_m_)};
  }
  ++latest_->count;
  fuse(result, pose.to_world, latest_->cloud);
}

void Drive::fuse(const MatchResult& result, const cv::Affine3d& pose, VoxelCloud& cloud) const {
  // Farther than where a pixel of disparity spans so many voxels, points would smear the scene. The camera
  // may yet come nearer.
  constexpr double kVoxelsInPixel = 10;
  const Geometry& camera = result.pair->geometry.value();
  const cv::Mat1f disparity = result.on_device ? download(result.on_device->disparity) : result.disparity;
  const cv::Mat3b colors = on_host(result.pair)->left.to_bgr();
  const double farthest = std::sqrt(kVoxelsInPixel * std::max(voxel_m_.value(), camera.baseline_m / 5) *
                                    camera.focal_times_baseline());
  const int stride = std::clamp(cvFloor(voxel_m_.value() * camera.focal_px / farthest / 1.5), 1, 4);
  for (int y = 0; y < disparity.rows; y += stride) {
    for (int x = 0; x < disparity.cols; x += stride) {
      const float depth = result.sequence.still(y, x) != 0 ? camera.depth_of(disparity(y, x)) : INFINITY;
      if (depth < farthest)
        cloud.add(pose * cv::Vec3d(camera.point_at(x, y, depth)), colors(y, x), 1 / (depth * depth));
    }
  }
}

const Drive::Stretch* Drive::longest_stretch() const {
  return longest_earlier_ && latest_ && longest_earlier_->count >= latest_->count ? &*longest_earlier_
                                                                                  : latest_stretch();
}

std::string Drive::encode_scene() const {
  const Stretch* stretch = longest_stretch();
  return encode_points(stretch != nullptr ? stretch->cloud.points() : std::vector<ColoredPoint>());
}

Findings Drive::scene_notices() const {
  const Stretch* stretch = longest_stretch();
  if (stretch == nullptr || stretch->count < 3)
    return {{"empty_scene", "The scene is empty, because the camera was never followed over three frames.",
             Severity::Warning}};
  Findings notices;
  if (stretch->count < trajectory_.poses().size()) {
    notices.push_back(
        {"partial_scene",
         fmt::format(
             "The scene has only frames {} to {}, the longest stretch in which the motion was not lost.",
             stretch->first, stretch->first + stretch->count - 1),
         Severity::Warning});
  }
  if (stretch->cloud.voxel_m() != voxel_m_) {
    notices.push_back({"voxels_enlarged",
                       fmt::format("The scene's voxels grew to {:.3g} m, so that it has at most a million.",
                                   stretch->cloud.voxel_m())});
  }
  return notices;
}

}  // namespace vergence
