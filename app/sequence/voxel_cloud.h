#pragma once

#include <unordered_map>

#include "app/camera/cloud_file.h"

namespace vergence {

/// The mean of the points in each cube of a grid. When it is full the cubes double in size, so its memory is
/// bounded.
class VoxelCloud {
 public:
  static constexpr size_t kUsualCapacity = 1'000'000;

  explicit VoxelCloud(double voxel_m, size_t capacity = kUsualCapacity)
      : voxel_m_(voxel_m), capacity_(capacity) {}

  void add(const cv::Vec3d& place, const cv::Vec3b& bgr, float weight);
  double voxel_m() const { return voxel_m_; }
  /// In the order in which the cubes were first met.
  std::vector<ColoredPoint> points() const;

 private:
  struct Voxel {
    cv::Vec3f place;
    cv::Vec3f bgr;
    float weight;
  };
  struct CellHash {
    size_t operator()(const cv::Vec3i& cell) const {
      return (size_t{1} * cell[0] * 73'856'093) ^ (size_t{1} * cell[1] * 19'349'663) ^
             (size_t{1} * cell[2] * 83'492'791);
    }
  };

  void merge(const Voxel& added);

  double voxel_m_;
  size_t capacity_;
  std::vector<Voxel> voxels_;
  std::unordered_map<cv::Vec3i, uint32_t, CellHash> index_;
};

}  // namespace vergence
