#include "app/render/error_picture.h"

#include <algorithm>
#include <cmath>

namespace vergence {

cv::Mat3b error_colors() {
  // ColorBrewer's RdYlBu, by Cynthia Brewer.
  constexpr std::array kRgb = {0x313695, 0x4575B4, 0x74ADD1, 0xABD9E9, 0xE0F3F8,
                               0xFEE090, 0xFDAE61, 0xF46D43, 0xD73027, 0xA50026};
  cv::Mat3b colors(1, kRgb.size());
  std::ranges::transform(kRgb, colors[0],
                         [](int rgb) { return cv::Vec3b(rgb & 255, rgb >> 8 & 255, rgb >> 16); });
  return colors;
}

cv::Mat3b render_error(const Evaluation& evaluation) {
  const GroundTruth& truth = *evaluation.truth;
  const cv::Mat3b colors = error_colors();
  cv::Mat3b picture(truth.disparity.size(), cv::Vec3b());
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const float known = truth.disparity(y, x);
      if (!std::isfinite(known)) continue;
      const float error = std::abs(evaluation.scored(y, x) - known) / std::max(1.0F, std::abs(known) / 60);
      const auto bin = std::ranges::count_if(kErrorEdges, [error](float edge) { return error >= edge; });
      const cv::Vec3b& color = colors(0, static_cast<int>(bin));
      picture(y, x) = truth.is_occluded(y, x) ? cv::Vec3b(color[0] / 2, color[1] / 2, color[2] / 2) : color;
    }
  }
  return picture;
}

}  // namespace vergence
