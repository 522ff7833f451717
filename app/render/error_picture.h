#pragma once

#include "app/evaluate/evaluation.h"

namespace vergence {

/// The nine edges between the error colours, in pixels, for disparities of up to 60. Above that they grow
/// with the truth, as D1's threshold does.
inline constexpr std::array kErrorEdges = {0.1875F, 0.375F, 0.75F, 1.5F, 3.0F, 6.0F, 12.0F, 24.0F, 48.0F};

/// KITTI's ten colours from blue to red, as one row of BGR.
cv::Mat3b error_colors();

/// The picture is black where there is no truth, and half as bright where occluded. A hole has the worst
/// colour.
cv::Mat3b render_error(const Evaluation& evaluation);

}  // namespace vergence
