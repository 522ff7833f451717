#pragma once

#include "app/camera/rectify.h"
#include "app/input/input.h"

namespace vergence {

/// Says how the views of one rig are rectified, and what their disparities mean. It holds for every frame.
struct CameraSetup {
  std::optional<PairWarp> warp;
  std::optional<Geometry> geometry;
  std::optional<double> unitless_baseline;
  std::string why_no_geometry;
  bool is_vertical = false;  ///< The calibration or the user says that one camera is above the other.
  std::optional<DisparityRange> range;
  std::vector<Path> files;
  bool has_rig = false;
  std::string rectification;
  std::vector<std::string> notices;

  /// Tells a pair of this rig what is known of its camera. The pixels stay as they are.
  void describe(StereoPair& pair) const;
};

/// Decides from one pair of the rig, whose views are in the right order. `info` names the calibration that
/// lies beside the pair.
CameraSetup set_up_camera(const StereoPair& pair, const FrameInfo& info, const InputOptions& options);

}  // namespace vergence
