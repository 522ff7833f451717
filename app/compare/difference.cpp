#include "app/compare/difference.h"

#include <opencv2/core.hpp>

#include "app/core/quantile.h"

namespace vergence {
namespace {

constexpr int kDifferenceSteps = 127;  // There are this many colours to each side of zero.

/// Occlusions and strays differ by the whole range, and would flatten the rest.
float limit_around(std::vector<float> magnitudes) {
  if (magnitudes.empty()) return 1;
  return std::max(1.0F, std::ceil(quantile(std::move(magnitudes), 0.9)));
}

}  // namespace

Difference difference_between(const cv::Mat1f& before, const cv::Mat1f& now) {
  CV_Assert(before.size() == now.size());
  Difference difference{cv::Mat1f(now.size())};
  std::vector<float> magnitudes;
  for (int y = 0; y < now.rows; ++y) {
    for (int x = 0; x < now.cols; ++x) {
      const bool is_lone = std::isfinite(before(y, x)) != std::isfinite(now(y, x));
      const float value = is_lone ? INFINITY : std::isfinite(now(y, x)) ? now(y, x) - before(y, x) : NAN;
      difference.values(y, x) = value;
      difference.lone += static_cast<int>(is_lone);
      if (!std::isfinite(value) || value == 0) continue;
      magnitudes.push_back(std::abs(value));
      difference.moved += static_cast<int>(std::abs(value) > 1);
    }
  }
  difference.limit = limit_around(std::move(magnitudes));
  for (double* count : {&difference.moved, &difference.lone})
    *count = 100 * *count / static_cast<double>(now.total());
  return difference;
}

cv::Mat3b difference_colors() {
  const cv::Vec3d same(52, 52, 52);
  const cv::Vec3d less(255, 175, 60);
  const cv::Vec3d more(30, 150, 255);
  cv::Mat3b colors(1, 2 * kDifferenceSteps + 1);
  for (int step = -kDifferenceSteps; step <= kDifferenceSteps; ++step) {
    const double share = 1.0 * std::abs(step) / kDifferenceSteps;
    colors(step + kDifferenceSteps) = same + ((step < 0 ? less : more) - same) * share;
  }
  return colors;
}

cv::Mat3b render_difference(const Difference& difference) {
  const cv::Mat3b colors = difference_colors();
  const cv::Mat1f& values = difference.values;
  cv::Mat3b picture(values.size());
  for (int y = 0; y < values.rows; ++y) {
    std::transform(values[y], values[y] + values.cols, picture[y], [&](float value) {
      if (!std::isfinite(value)) return cv::Vec3b::all(std::isnan(value) ? 0 : UINT8_MAX);
      const float share = std::clamp(value / difference.limit, -1.0F, 1.0F);
      return colors(0, kDifferenceSteps + cvRound(share * kDifferenceSteps));
    });
  }
  return picture;
}

}  // namespace vergence
