#include "app/compare/opencv_sgbm.h"

#include <fmt/format.h>
#include <opencv2/calib3d.hpp>

#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr int kSgbmBlock = 5;
constexpr int kSgbmSteps = cv::StereoMatcher::DISP_SCALE;

}  // namespace

std::string OpenCvSgbm::obstacle(cv::Size size, DisparityRange range) {
  const int count = round_up(range.count, 16);
  if (size.height < 8 * kSgbmBlock) return fmt::format("it needs at least {} rows", 8 * kSgbmBlock);
  if (size.width <= std::abs(range.min) + count + kSgbmBlock)
    return "the images are too narrow for this range, so search fewer disparities";
  if ((range.min - 1) * kSgbmSteps < INT16_MIN || (range.min + count - 1) * kSgbmSteps > INT16_MAX)
    return "it holds only disparities within ±2047";
  return {};
}

OpenCvSgbm::OpenCvSgbm(const StereoPair& pair, DisparityRange range)
    : left_(along_rows(pair).left.to_grey_bytes()),
      right_(along_rows(pair).right.to_grey_bytes()),
      valid_(pair.left.valid),
      is_vertical_(pair.is_vertical) {
  const std::string problem = obstacle(left_.size(), range);
  if (!problem.empty()) throw Error(fmt::format("Cannot run OpenCV's SGBM: {}.", problem));
  constexpr int kArea = kSgbmBlock * kSgbmBlock;
  matcher_ = cv::StereoSGBM::create(range.min, round_up(range.count, 16), kSgbmBlock, 8 * kArea, 32 * kArea);
  matcher_->setMode(cv::StereoSGBM::MODE_SGBM_3WAY);
}

void OpenCvSgbm::compute() {
  matcher_->compute(left_, right_, sixteenths_);
}

cv::Mat1f OpenCvSgbm::disparity() const {
  cv::Mat1f pixels;
  sixteenths_.convertTo(pixels, CV_32F, 1.0 / kSgbmSteps);
  // OpenCV's mark for an invalid pixel is one below the range, which is a negative number only if that starts
  // at 0 or less.
  pixels.setTo(INFINITY, sixteenths_ == (matcher_->getMinDisparity() - 1) * kSgbmSteps);
  if (is_vertical_) pixels = cv::Mat1f(pixels.t());
  if (!valid_.empty()) pixels.setTo(INFINITY, valid_ == 0);
  return pixels;
}

std::string OpenCvSgbm::description() const {
  const int min = matcher_->getMinDisparity();
  return cv::format("OpenCV %s StereoSGBM\n3-way, block %d, P1 %d, P2 %d\nDisparities %d to %d", CV_VERSION,
                    matcher_->getBlockSize(), matcher_->getP1(), matcher_->getP2(), min,
                    min + matcher_->getNumDisparities() - 1);
}

}  // namespace vergence
