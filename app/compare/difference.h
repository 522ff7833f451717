#pragma once

#include <opencv2/core/mat.hpp>

namespace vergence {

/// One disparity map minus another.
struct Difference {
  cv::Mat1f values;  ///< +infinity where only one has a value, and NaN where neither has.
  float limit = 1;   ///< A whole number around most of the differences, for the ends of the colours.
  double moved = 0;  ///< The percentage of all pixels that differ by more than 1 px.
  double lone = 0;   ///< The percentage that have a value in only one map.
};

Difference difference_between(const cv::Mat1f& before, const cv::Mat1f& now);

/// One row of BGR from −limit to +limit: blue, dark grey, orange.
cv::Mat3b difference_colors();

/// White where only one map has a value, and black where neither has.
cv::Mat3b render_difference(const Difference& difference);

}  // namespace vergence
