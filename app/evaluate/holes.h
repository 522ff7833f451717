#pragma once

#include <opencv2/core/mat.hpp>

namespace vergence {

/// How pixels without a disparity are scored: as KITTI does, or as Middlebury does.
enum class Holes { Fill, CountAsBad };

/// Gives each hole the smaller of its two neighbours in the row, or its only one. Empty rows at the top and
/// the bottom copy the nearest row; those in between stay empty.
cv::Mat1f fill_holes(const cv::Mat1f& disparity);

}  // namespace vergence
