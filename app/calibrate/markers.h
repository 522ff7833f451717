// ArUco's interface and module changed in OpenCV 4.7, and only this file and its source know.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace vergence {

struct FoundMarkers {
  std::vector<std::vector<cv::Point2f>> outlines;
  std::vector<int> numbers;
};

inline constexpr size_t kMarkerFamilyCount = 6;

FoundMarkers find_markers(const cv::Mat& grey, size_t family);
/// The 4×4 cells of a marker of the first family, with 0 for black.
cv::Mat1b marker_bits(int number);

}  // namespace vergence
