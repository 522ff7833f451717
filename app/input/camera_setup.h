#pragma once

#include "app/camera/rectify.h"
#include "app/input/input.h"

namespace vergence {

/// What holds for every frame of one rig: how its views are rectified, and what their disparity means.
struct CameraSetup {
  std::optional<PairWarp> warp;
  std::optional<Geometry> geometry;
  std::optional<DisparityRange> range;
  std::vector<Path> files;
  bool has_rig = false;
  std::string rectification;
  std::vector<std::string> notices;
};

/// `pair` is the rig's, with its views in the right order, and `info` says where its calibration lies.
CameraSetup set_up_camera(const StereoPair& pair, const FrameInfo& info, const InputOptions& options);

}  // namespace vergence
