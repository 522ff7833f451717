#pragma once

#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/support/scenes.h"

namespace vergence::test {

/// Frames of a piece of the sample that drifts by odd numbers of pixels, and the same at half the size.
struct DriftingClip {
  std::vector<cv::Mat> sharp;

  explicit DriftingClip(int count, cv::Point corner = {300, 150}, int mode = cv::IMREAD_GRAYSCALE) {
    const cv::Mat scene = cv::imread(kSampleFolder / "im0.png", mode);
    for (int k = 0; k < count; ++k)
      sharp.push_back(scene(cv::Rect(corner.x + k, corner.y + k / 2, 160, 120)).clone());
  }

  /// Bends the frames as wind bends foliage, by up to this many pixels from each to the next.
  void sway(double pixels) {
    for (size_t k = 0; k < sharp.size(); ++k) {
      const double bend = pixels * static_cast<double>(k);
      cv::Mat2f from(sharp[k].size());
      for (int y = 0; y < from.rows; ++y) {
        for (int x = 0; x < from.cols; ++x)
          from(y, x) = cv::Vec2d(x + bend * std::sin(y / 9.0), y + bend * std::sin(x / 11.0));
      }
      cv::remap(sharp[k].clone(), sharp[k], from, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
    }
  }

  std::vector<cv::Mat> small() const {
    std::vector<cv::Mat> frames(sharp.size());
    for (size_t k = 0; k < sharp.size(); ++k) {
      cv::GaussianBlur(sharp[k], frames[k], {}, 0.5);
      cv::resize(frames[k], frames[k], {}, 0.5, 0.5, cv::INTER_AREA);
    }
    return frames;
  }

  /// Of floats from 0 to 1.
  double psnr(const cv::Mat& image, size_t frame, cv::Rect area = {0, 0, 160, 120}) const {
    cv::Mat levels;
    image.convertTo(levels, CV_8U, 255);
    return cv::PSNR(levels(area), sharp[frame](area));
  }
};

}  // namespace vergence::test
