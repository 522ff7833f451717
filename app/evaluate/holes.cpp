#include "app/evaluate/holes.h"

#include <algorithm>
#include <cmath>

namespace vergence {
namespace {

void fill_row(float* begin, float* end) {
  const auto is_valid = [](float value) { return std::isfinite(value); };
  for (float* hole = std::find_if_not(begin, end, is_valid); hole != end;) {
    float* after = std::find_if(hole, end, is_valid);
    const float value = std::min(hole == begin ? INFINITY : hole[-1], after == end ? INFINITY : *after);
    std::fill(hole, after, value);
    hole = std::find_if_not(after, end, is_valid);
  }
}

}  // namespace

cv::Mat1f fill_holes(const cv::Mat1f& disparity) {
  cv::Mat1f filled = disparity.clone();
  int first = filled.rows;
  int last = -1;
  for (int y = 0; y < filled.rows; ++y) {
    fill_row(filled[y], filled[y] + filled.cols);
    if (!std::isfinite(filled(y, 0))) continue;
    first = std::min(first, y);
    last = y;
  }
  if (last < 0) return filled;
  for (int y = 0; y < first; ++y) filled.row(first).copyTo(filled.row(y));
  for (int y = last + 1; y < filled.rows; ++y) filled.row(last).copyTo(filled.row(y));
  return filled;
}

}  // namespace vergence
