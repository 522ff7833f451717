#pragma once

#include "app/jobs/open.h"
#include "app/jobs/settings.h"
#include "app/sequence/drive.h"

namespace vergence {

struct OdometryJob {
  OpenRequest input{};
  Settings settings{};
  Path poses{};
  PoseFormat format = PoseFormat::Kitti;
  Path cloud{};  ///< Without it, no scene is fused.
  std::optional<double> voxel_m{};
};

/// Follows the camera through a sequence, and writes both files or neither. `say` hears each different notice
/// once. Throws Error.
Trajectory run_odometry(Device& device, const OdometryJob& job, const FindingListener& say,
                        const std::function<void(size_t done, size_t total)>& progress);

}  // namespace vergence
