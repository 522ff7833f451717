#pragma once

#include <opencv2/core.hpp>

namespace vergence {

/// The steps, in this order, that turn a stored picture into the one to show.
struct Orientation {
  bool transposes = false;
  bool mirrors_x = false;
  bool mirrors_y = false;

  /// The image may be changed in place.
  cv::Mat upright(cv::Mat image) const {
    if (transposes) image = cv::Mat(image.t());
    if (mirrors_x) cv::flip(image, image, 1);
    if (mirrors_y) cv::flip(image, image, 0);
    return image;
  }
};

}  // namespace vergence
