#include "app/render/color_map.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "app/core/quantile.h"

namespace vergence {

cv::Mat3b color_table(ColorMap map) {
  cv::Mat1b ramp(1, 256);
  std::iota(ramp.begin(), ramp.end(), 0);
  cv::Mat3b table;
  if (map == ColorMap::Grey) {
    // It starts at dark grey, since black means invalid.
    cv::cvtColor(ramp * (223.0 / 255) + 32, table, cv::COLOR_GRAY2BGR);
  } else {
    constexpr std::array kOpenCvMaps = {cv::COLORMAP_JET, cv::COLORMAP_TURBO, cv::COLORMAP_VIRIDIS};
    cv::applyColorMap(ramp, table, kOpenCvMaps.at(static_cast<size_t>(map)));
  }
  return table;
}

ValueRange automatic_range(const cv::Mat1f& values) {
  constexpr double kSamples = 20'000;
  const int step = std::max(1, static_cast<int>(std::sqrt(static_cast<double>(values.total()) / kSamples)));
  std::vector<float> samples;
  for (int y = 0; y < values.rows; y += step) {
    for (int x = 0; x < values.cols; x += step) {
      if (std::isfinite(values(y, x))) samples.push_back(values(y, x));
    }
  }
  if (samples.empty()) return {};
  const size_t strays = samples.size() / 200;
  const float low = std::floor(ranked(samples, strays));
  return {low, std::max(low + 1, std::ceil(ranked(samples, samples.size() - 1 - strays)))};
}

cv::Mat3b colorize(const cv::Mat1f& values, ColorMap map, ValueRange range) {
  const cv::Mat3b table = color_table(map);
  const cv::Vec3b* colors = table[0];
  const float scale = 255 / std::max(range.high - range.low, 1e-6F);
  cv::Mat3b picture(values.size());
  for (int y = 0; y < values.rows; ++y) {
    std::transform(values[y], values[y] + values.cols, picture[y], [&](float value) {
      if (!std::isfinite(value)) return cv::Vec3b();
      return colors[cvRound(std::clamp((value - range.low) * scale, 0.0F, 255.0F))];
    });
  }
  return picture;
}

}  // namespace vergence
