#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

/// A reduced copy of a view, which bounds the work on a picture of any size.
struct GreyView {
  cv::Mat1f levels;   ///< From 0 to 255.
  cv::Mat1b valid;    ///< 0 in and near the parts that have no image, whose outline is not the scene's.
  cv::Point2d scale;  ///< Each pixel here covers this many of the full picture's.

  cv::Point2d to_picture(cv::Point2d point) const {
    return {(point.x + 0.5) * scale.x - 0.5, (point.y + 0.5) * scale.y - 0.5};
  }
};

/// This many pixels are enough to judge a view's brightness, texture and outlines.
inline constexpr int kCheckPixels = 100'000;

/// Shrinks the picture to about `max_pixels`, if it has more.
GreyView reduced_grey(const HostPicture& picture, int max_pixels);

/// The mean over a square around each pixel.
cv::Mat1f window_mean(const cv::Mat& values, int side);

/// How much the levels around each pixel change along the row, which is all that matching can use.
cv::Mat1f row_texture(const cv::Mat1f& levels);

}  // namespace vergence
