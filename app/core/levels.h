#pragma once

#include <map>
#include <opencv2/core/mat.hpp>

namespace vergence {

/// The stored values that stand for black and for white.
struct LevelRange {
  double black = 0;
  double white = 0;
};

/// The ranges that a pair or a clip really uses, such as 12 bits in 16. There is one for each depth of image.
class Levels {
 public:
  /// Widens the range of the image's depth to hold it, apart from hot pixels and "no data" values.
  void cover(const cv::Mat& image);

  /// Tells whether the range holds nearly all of the image, so that no more than highlights would be cut off.
  bool nearly_covers(const cv::Mat& image) const;

  /// The depth must be that of an image which was covered. White is always above black.
  LevelRange range_for(int depth) const;

 private:
  std::map<int, LevelRange> ranges_;
};

bool is_float(const cv::Mat& image);

/// Returns floats as 32 bits with 0 for all that is not finite, and any other image as it is.
cv::Mat without_non_numbers(const cv::Mat& image);

}  // namespace vergence
