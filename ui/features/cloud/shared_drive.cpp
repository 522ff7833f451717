#include "ui/features/cloud/shared_drive.h"

namespace vergence {

void SharedDrive::take(const SharedInput& input, const MatchResult& result) {
  const std::scoped_lock lock(mutex_);
  Parameters parameters = result.parameters;
  parameters.set_range(parameters_.range());  // A frame may bring its own.
  const size_t number = result.sequence.number;
  const size_t next = first_ + drive_.trajectory().poses().size();
  if (input_.lock() != input || parameters != parameters_ || number < first_ || number > next) {
    input_ = input;
    parameters_ = parameters;
    first_ = number;
    drive_ = Drive();
  } else if (number < next) {
    const Drive::Stretch* stretch = drive_.latest_stretch();
    if (stretch != nullptr && number >= first_ + stretch->first) return;
    first_ = number;
    drive_ = Drive();
  }
  drive_.add(result);
}

DriveScene SharedDrive::scene_from(const MatchResult& result) const {
  const std::scoped_lock lock(mutex_);
  const Drive::Stretch* stretch = drive_.latest_stretch();
  const std::vector<Trajectory::Pose>& poses = drive_.trajectory().poses();
  const size_t index = result.sequence.number - first_;
  if (stretch == nullptr || index < stretch->first || index >= poses.size()) return {};
  const cv::Affine3f to_camera = poses[index].to_world.inv();
  DriveScene scene{stretch->cloud.points(), {}, static_cast<float>(stretch->cloud.voxel_m()), stretch->count};
  for (ColoredPoint& point : scene.points) point.place = to_camera * point.place;
  for (size_t i = stretch->first; i < poses.size(); ++i)
    scene.path.push_back(to_camera * cv::Vec3f(poses[i].to_world.translation()));
  return scene;
}

std::string SharedDrive::encode() const {
  const std::scoped_lock lock(mutex_);
  const Drive::Stretch* stretch = drive_.latest_stretch();
  return encode_points(stretch != nullptr ? stretch->cloud.points() : std::vector<ColoredPoint>());
}

}  // namespace vergence
