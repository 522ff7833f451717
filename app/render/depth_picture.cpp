#include "app/render/depth_picture.h"

#include <opencv2/core.hpp>

#include "app/camera/depth_file.h"

namespace vergence {

ValueRange depth_range(const Geometry& geometry, ValueRange disparities) {
  constexpr double kWidestRatio = 30;
  constexpr double kNarrowestRatio = 1.001;
  const double most = std::max(disparities.high + geometry.doffs, 1.0);
  const double least =
      std::clamp(disparities.low + geometry.doffs, most / kWidestRatio, most / kNarrowestRatio);
  const double product = geometry.focal_px * geometry.baseline_m;
  return {static_cast<float>(product / most), static_cast<float>(product / least)};
}

cv::Mat3b render_depth(const MatchResult& result, const Geometry& geometry, const DisparityStyle& style) {
  const ValueRange metres = depth_range(geometry, style.range_for(result.disparity));
  const auto nearness = [](float depth) { return -std::log(depth); };
  cv::Mat1f values = depth_map(result.disparity, geometry);
  std::transform(values[0], values[0] + values.total(), values[0], nearness);
  cv::Mat3b picture = colorize(values, style.map, {nearness(metres.high), nearness(metres.low)});
  if (style.opacity < 1) {
    cv::addWeighted(picture, style.opacity, result.pair->left.to_bgr(), 1 - style.opacity, 0, picture);
  }
  return picture;
}

}  // namespace vergence
