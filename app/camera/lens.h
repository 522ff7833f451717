// The way between rays and the pixels of one raw view.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/affine.hpp>

#include "app/camera/calibration.h"

namespace vergence {

/// Beyond the calibrated field, a lens model turns back or meets a pole, and would show the image a second
/// time. This returns the angle from the optical axis up to which its radius keeps growing, at most 90°.
double widest_valid_angle(const Lens& lens);

/// Whether the model turns back before it has reached the image's corners.
bool folds_inside(const Lens& lens, cv::Size image);

/// Moves pixels of the raw view to where an ideal camera that is turned as `goal` says would see them.
std::vector<cv::Point2d> undistorted_points(const Lens& lens, const ViewRectification& goal,
                                            const std::vector<cv::Point2d>& points);

std::vector<cv::Point2d> projected_points(const Lens& lens, const cv::Affine3d& to_camera,
                                          const std::vector<cv::Point3d>& points);

}  // namespace vergence
