#include "app/sequence/voxel_cloud.h"

#include <utility>

namespace vergence {

void VoxelCloud::merge(const Voxel& added) {
  const auto cell_of = [&](int axis) {
    return cv::saturate_cast<int>(std::floor(added.place[axis] / voxel_m_));
  };
  const auto [found, is_new] = index_.try_emplace({cell_of(0), cell_of(1), cell_of(2)}, voxels_.size());
  if (is_new) return voxels_.push_back(added);
  Voxel& voxel = voxels_[found->second];
  voxel.weight += added.weight;
  const float share = added.weight / voxel.weight;
  voxel.place += share * (added.place - voxel.place);
  voxel.bgr += share * (added.bgr - voxel.bgr);
}

void VoxelCloud::add(const cv::Vec3d& place, const cv::Vec3b& bgr, float weight) {
  while (voxels_.size() >= capacity_) {
    voxel_m_ *= 2;
    index_.clear();
    for (const Voxel& voxel : std::exchange(voxels_, {})) merge(voxel);
  }
  merge({place, bgr, weight});
}

std::vector<ColoredPoint> VoxelCloud::points() const {
  std::vector<ColoredPoint> all;
  all.reserve(voxels_.size());
  for (const Voxel& voxel : voxels_) all.push_back({voxel.place, voxel.bgr});
  return all;
}

}  // namespace vergence
