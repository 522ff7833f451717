#include "app/render/anaglyph.h"

#include <opencv2/imgproc.hpp>

namespace vergence {

cv::Mat3b render_anaglyph(const StereoPair& pair) {
  cv::Mat left;
  cv::Mat right;
  cv::cvtColor(pair.left.to_bgr(), left, cv::COLOR_BGR2GRAY);
  cv::cvtColor(pair.right.to_bgr(), right, cv::COLOR_BGR2GRAY);
  cv::Mat3b picture;
  cv::merge(std::vector{right, right, left}, picture);
  return picture;
}

}  // namespace vergence
