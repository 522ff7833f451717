#pragma once

#include <array>

#include "app/camera/calibration.h"
#include "app/core/stereo_pair.h"

namespace vergence {

/// Resamples the views of pairs of one size.
struct PairWarp {
  cv::Mat2f left;  ///< Each new pixel's position in the old view. An empty map leaves the view alone.
  cv::Mat2f right;
  std::optional<Geometry> geometry;  ///< The camera of the resampled pair, if it is known.
};

/// How the left and the right camera are turned, and the ideal camera that takes their place.
std::array<ViewRectification, 2> plan_rectification(const RawRig& rig);

/// Rectifies raw pinhole or fisheye views, keeping their size. A vertical rig's columns line up.
PairWarp rectifying_warp(const RawRig& rig, cv::Size size);

/// Returns the camera of the views that rectifying_warp makes.
Geometry rectified_geometry(const RawRig& rig);

/// Moves points of the raw left and right views to where rectifying_warp puts them.
std::array<std::vector<cv::Point2d>, 2> rectified_points(
    const RawRig& rig, const std::array<std::vector<cv::Point2d>, 2>& points);

/// Whether every usual way to rectify this rig gives our focal length, to within 5 %.
bool has_one_rectified_focal_length(const RawRig& rig, cv::Size size);

/// Each homography takes an old pixel to its new place.
PairWarp homography_warp(const cv::Matx33d& left, const cv::Matx33d& right, cv::Size size);

/// Moves the right view down by this many rows.
PairWarp shifting_warp(double rows, cv::Size size);

/// Returns the resampled pair, with a new id. Pixels that come from outside the old views, or from their
/// invalid pixels, are black and invalid. The pair takes the warp's geometry, but keeps its own if the warp
/// has none and leaves the left view alone.
StereoPair warped(const StereoPair& pair, const PairWarp& warp);

}  // namespace vergence
