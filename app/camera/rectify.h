#pragma once

#include <array>

#include "app/camera/calibration.h"

namespace vergence {

/// How the left and the right camera are rotated, and the ideal camera that takes their place.
std::array<ViewRectification, 2> plan_rectification(const RawRig& rig);

/// Returns the camera of the rectified views.
Geometry rectified_geometry(const RawRig& rig);

/// Rectifies raw pinhole or fisheye views, keeping their size. A vertical rig's columns line up.
RemapTables rectifying_tables(const RawRig& rig, cv::Size size);

/// Moves points of the raw left and right views to where rectifying puts them.
std::array<std::vector<cv::Point2d>, 2> rectified_points(
    const RawRig& rig, const std::array<std::vector<cv::Point2d>, 2>& points);

/// The table that takes each old pixel to the place which the homography gives it.
cv::Mat2f homography_table(const cv::Matx33d& old_to_new, cv::Size size);

/// The table whose result has moved by `shift`. An empty table stands for one that changes nothing.
cv::Mat2f shifted_table(const cv::Mat2f& table, cv::Size size, const cv::Vec2d& shift);

/// Whether every usual way to rectify this rig gives our focal length, to within this share of it.
bool has_one_rectified_focal_length(const RawRig& rig, cv::Size size, double tolerance);

}  // namespace vergence
