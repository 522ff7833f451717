#pragma once

#include "app/sequence/motion_fit.h"

namespace vergence {

/// The motion from the present camera to the earlier one, which depends on these two frames alone. It is
/// empty if it cannot be measured, as at a cut, in the dark or before a plain wall. Without a camera it is
/// empty unless the view stands still.
std::optional<cv::Affine3d> measure_motion(Device& device, const SequenceFrame& now,
                                           const SequenceFrame& before,
                                           const std::optional<Geometry>& camera);

}  // namespace vergence
