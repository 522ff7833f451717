// A pair's feature matches tell whether a calibration suits it. For a vertical rig, columns take the place of
// rows.
#pragma once

#include "app/check/matches.h"

namespace vergence {

/// How far apart the rows of matching points are, in pixels.
struct RowErrors {
  double median = 0;
  /// This mean also feels the image's edges, where lens models differ most. Each error counts up to 4 px.
  double clipped_mean = 0;
  /// The median that would remain if a small turn of one camera were undone.
  double median_without_drift = 0;
};

/// There must be at least three matches.
RowErrors row_errors_of(const PointMatches& matches, cv::Size size, bool is_vertical);

/// Rectifying a pair twice ruins it, but taking a raw pair as rectified gives wrong depths that nothing
/// reveals. So the rows must line up as they are, and rectifying must spoil them more than a rig's drift
/// could explain.
bool are_plainly_rectified(const RowErrors& as_given, const RowErrors& when_rectified, cv::Size size,
                           double focal_px);

/// Whether the rows of a rectified pair are further apart than a good calibration leaves them.
bool looks_stale(const RowErrors& when_rectified, cv::Size size);

}  // namespace vergence
