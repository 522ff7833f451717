#include "app/sequence/camera_motion.h"

namespace vergence {
namespace {

std::vector<PointTrack> found_among(std::vector<PointTrack> tracks) {
  std::erase_if(tracks, [](const PointTrack& track) { return !track.is_found(); });
  return tracks;
}

/// A camera that moves leaves only the few farthest corners in place.
bool stands_still(const std::vector<PointTrack>& tracks) {
  const size_t in_place = std::ranges::count_if(tracks, [](const PointTrack& track) {
    return std::hypot(track.now.x - track.before.x, track.now.y - track.before.y) < 0.5F;
  });
  return in_place >= std::max(kLeastAgreeingTracks, tracks.size() / 2);
}

}  // namespace

std::optional<cv::Affine3d> measure_motion(Device& device, const SequenceFrame& now,
                                           const SequenceFrame& before,
                                           const std::optional<Geometry>& camera) {
  const Buffer<Corner> corners = find_corners(device, now);
  const std::vector<PointTrack> rough = found_among(track_corners(device, now, before, corners, {}));
  if (!camera) return stands_still(rough) ? std::optional(cv::Affine3d::Identity()) : std::nullopt;
  const std::optional<cv::Affine3d> guess = guess_motion(rough, *camera);
  if (!guess) return std::nullopt;
  // A surface that comes nearer changes its shape, which misleads a window that only shifts.
  const TrackingSettings predicted{.levels = 1, .prediction = homography_of(*guess, *camera)};
  return refine_motion(found_among(track_corners(device, now, before, corners, predicted)), *camera, *guess);
}

}  // namespace vergence
