// The street's surfaces, in BGR from 0 to 1. A place is in metres on the surface, and the footprint is
// what one pixel covers there: finer detail is left out, because the two cameras would alias it differently.
#pragma once

#include <opencv2/core/types.hpp>

namespace vergence {

/// `place` is along the road, then across it.
cv::Vec3f road_color(cv::Point2f place, cv::Point2f footprint);

/// `place` is along the wall, then up.
cv::Vec3f wall_color(const cv::Vec3f& paint, bool has_windows, cv::Point2f place, cv::Point2f footprint);

cv::Vec3f sky_color(cv::Point2f direction);

}  // namespace vergence
