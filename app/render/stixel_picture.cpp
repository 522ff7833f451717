#include "app/render/stixel_picture.h"

#include <opencv2/core.hpp>

namespace vergence {

cv::Mat3b render_stixels(const MatchResult& result, const StixelStyle& style, ValueRange range) {
  cv::Mat3b picture = result.pair->left.to_bgr();
  for (const Stixel& stixel : result.stixels->stixels) {
    if (stixel.kind != StixelClass::Object) continue;
    cv::Mat3b area = picture(cv::Rect(stixel.x, stixel.top, stixel.width, stixel.bottom - stixel.top + 1));
    const cv::Vec3b color = colorize(cv::Mat1f(1, 1, stixel.disparity), ColorMap::Turbo, range)(0, 0);
    cv::addWeighted(area, 1 - style.opacity, cv::Mat3b(area.size(), color), style.opacity, 0, area);
    area.row(0) = color;
    area.row(area.rows - 1) = color;
  }
  return picture;
}

}  // namespace vergence
