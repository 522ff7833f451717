// These steps adapt a calibration to the images at hand. Both throw an Error that names its files.
#pragma once

#include "app/camera/calibration.h"

namespace vergence {

/// Turns lengths into metres, and questions a baseline that cannot be right. The user's unit wins over the
/// format's.
void fit_to_metres(Calibration& calibration, std::optional<double> format_unit,
                   std::optional<double> given_unit);

/// Scales for images that were resized, and refuses any other difference in size.
void fit_to_size(Calibration& calibration, cv::Size size);

}  // namespace vergence
