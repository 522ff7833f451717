// These steps adapt a calibration to the images at hand. Both throw an Error that names its files.
#pragma once

#include "app/camera/calibration.h"

namespace vergence {

/// Turns lengths into metres where their unit is known, and refuses a baseline that cannot be right.
void fit_to_metres(Calibration& calibration, std::optional<double> given_unit);

/// Scales for images that were resized, and refuses any other difference in size. Views that share a frame
/// may also be squeezed to half their width or height.
void fit_to_size(Calibration& calibration, cv::Size size, bool views_share_a_frame);

}  // namespace vergence
