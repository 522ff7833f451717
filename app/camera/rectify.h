#pragma once

#include "app/camera/calibration.h"
#include "app/core/stereo_pair.h"

namespace vergence {

/// Resamples the views of pairs of one size.
struct PairWarp {
  cv::Mat2f left;   ///< For each new pixel, where it is in the old view. Empty leaves the view alone.
  cv::Mat2f right;  ///< Likewise.
  std::optional<Geometry> geometry;  ///< Of the new pair.
};

/// Rectifies raw pinhole or fisheye views, keeping their size.
PairWarp rectifying_warp(const RawRig& rig, cv::Size size);

/// Each homography takes an old pixel to its new place.
PairWarp homography_warp(const cv::Matx33d& left, const cv::Matx33d& right, cv::Size size);

/// Moves the right view down by this many rows.
PairWarp shifting_warp(double rows, cv::Size size);

/// A copy with a new id and the warp's geometry, whose masks mark what came from outside the old views
/// or from their invalid pixels. There the pictures are black. A warp that has no geometry and leaves the
/// left view alone keeps the pair's.
StereoPair warped(const StereoPair& pair, const PairWarp& warp);

}  // namespace vergence
