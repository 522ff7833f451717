// The rigid motion that explains tracked points.
#pragma once

#include <opencv2/core/affine.hpp>
#include <optional>
#include <span>

#include "app/core/geometry.h"
#include "gpu/sequence/tracking.h"

namespace vergence {

/// A motion in metres, as it moves the points of a rectified pair.
StereoHomography homography_of(const cv::Affine3d& motion, const Geometry& camera);

// These take tracks that were found, and give the motion from the present camera to the earlier one.

/// Seeded RANSAC. It is empty unless enough of the tracks agree.
std::optional<cv::Affine3d> guess_motion(std::span<const PointTrack> tracks, const Geometry& camera);
/// Gauss-Newton with Cauchy weights on the errors in column, row and disparity. It is empty unless enough of
/// the tracks agree, and are near enough to fix the translation.
std::optional<cv::Affine3d> refine_motion(std::span<const PointTrack> tracks, const Geometry& camera,
                                          const cv::Affine3d& start);

inline constexpr size_t kLeastAgreeingTracks = 20;

}  // namespace vergence
