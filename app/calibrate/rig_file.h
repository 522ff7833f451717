// The files that a calibration is saved as. Both state the images' size and the lens model, and are in
// metres.
#pragma once

#include "app/calibrate/calibrator.h"

namespace vergence {

/// Throws Error unless the name ends in .yaml, .yml, .xml or .json.
void check_rig_format(const Path& path);

/// As cv::FileStorage reads it, in the format that the extension names.
std::string encode_rig(const Path& path, const RigCalibration& calibration);

/// The camera_info files of ROS, for the left and the right camera.
std::array<std::string, 2> encode_ros_pair(const RigCalibration& calibration);

}  // namespace vergence
