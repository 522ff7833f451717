#pragma once

#include <opencv2/core/mat.hpp>

#include "app/io/files.h"

namespace vergence {

/// The values are in the order of the choices of `superres.motion`.
enum class MotionModel { Flow, Translation, Affine, Homography, File };

/// Where each pixel of a frame lies in the reference.
struct Motion {
  cv::Mat2f positions{};  ///< It is empty if the frame cannot be used.
  std::string problem{};  ///< This sentence says why it cannot.
};

/// Measures the motion from one grey frame straight to the reference, and checks that both show one scene.
Motion measure_motion(const cv::Mat1b& frame, const cv::Mat1b& reference, MotionModel model);

cv::Mat2f positions_under(const cv::Matx33d& homography, cv::Size size);

/// Nine numbers a frame, row by row, between spaces, commas or semicolons; # starts a comment.
/// Throws Error unless there is an invertible matrix for each frame.
std::vector<cv::Matx33d> read_motion_file(const Path& path, size_t frame_count);

}  // namespace vergence
