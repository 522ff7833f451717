#pragma once

#include "app/core/stereo_pair.h"
#include "gpu/runtime/volume.h"

namespace cv {
class StereoSGBM;
}  // namespace cv

namespace vergence {

/// cv::StereoSGBM (3-way, block 5) on the pair in grey, with the range rounded up to a multiple of 16.
class OpenCvSgbm {
 public:
  /// Says in a clause why OpenCV cannot match this pair. It is empty if it can.
  static std::string obstacle(cv::Size size, DisparityRange range);

  /// Throws Error if there is an obstacle.
  OpenCvSgbm(const StereoPair& pair, DisparityRange range);

  void compute();
  /// The map of the last `compute`, in pixels. Invalid pixels are +infinity.
  cv::Mat1f disparity() const;
  std::string description() const;

 private:
  cv::Ptr<cv::StereoSGBM> matcher_;
  cv::Mat left_;
  cv::Mat right_;
  cv::Mat1b valid_;
  bool is_vertical_;
  cv::Mat sixteenths_;
};

}  // namespace vergence
