#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core/types.hpp>

namespace vergence {

/// The limits by which a rig is judged. Those in pixels hold up to about 1.4 megapixels, and then grow, since
/// a large picture is seldom sharp, or calibrated, to the pixel.
struct RigThresholds {
  explicit RigThresholds(cv::Size size) : scale(std::max(1.0, std::sqrt(size.area()) / 1200)) {}

  double scale;
  /// A calibration fits if the median epipolar error is below this.
  double max_epipolar_error = 0.75 * scale;
  /// A correspondence that every hypothesis leaves further from its epipolar line than this is a mismatch.
  double max_inlier_error = 3 * scale;
  /// A pair is rectified if the middle 60 % of its row offsets are no further apart than this.
  double max_row_spread = 1.8 * scale;
  /// From this median row offset on, the right view is shifted.
  double min_row_offset = std::min(1.5, 0.75 * scale);
  /// One hypothesis is clearly worse than another if its epipolar error is larger by this factor.
  double min_error_ratio = 1.25;
  /// An unlikely hypothesis has to beat the likely ones by this factor.
  double min_unlikely_ratio = 1.7;
  /// A camera may rotate by this many radians after it was calibrated, so a smaller error proves nothing.
  double max_drift = 0.005;
  /// A hypothesis is impossible if it puts more than this share of the correspondences behind the cameras.
  double max_share_behind = 0.25;
  /// Fewer correspondences than this show too little of the lenses to call a calibration stale.
  size_t min_points_for_stale = 30;
  /// Depths that differ by less than this share are the same.
  double max_depth_error = 0.02;
};

}  // namespace vergence
