#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace vergence {

/// Below this likeness, two images show different things.
inline constexpr double kUnrelatedLikeness = 0.1;

/// Returns the share of one image's corners that the other shows on about the same row. The images have one
/// size. It returns nothing if they are too plain to tell.
std::optional<double> view_likeness(const cv::Mat& first, const cv::Mat& second);

}  // namespace vergence
