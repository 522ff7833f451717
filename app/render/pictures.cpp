#include "app/render/pictures.h"

#include <opencv2/core.hpp>

#include "gpu/refine/maps.h"

namespace vergence {

cv::Mat3b render_disparity(const MatchResult& result, const DisparityStyle& style) {
  cv::Mat3b picture = colorize(result.disparity, style.map, style.range_for(result.disparity));
  if (style.opacity < 1) {
    cv::addWeighted(picture, style.opacity, result.pair->left.to_bgr(), 1 - style.opacity, 0, picture);
  }
  return picture;
}

const std::array<OutlierClass, 4>& outlier_classes() {
  // Light blue, orange and dark purple stay apart for every common kind of colour blindness.
  static const std::array<OutlierClass, 4> classes = {{{kConsistent, "consistent", {96, 96, 96}},
                                                       {kOccluded, "occluded", {245, 165, 66}},
                                                       {kMismatched, "mismatched", {30, 140, 255}},
                                                       {kNoEvidence, "no evidence", {140, 50, 110}}}};
  return classes;
}

const OutlierClass& outlier_class(uint8_t value) {
  return *std::ranges::find(outlier_classes(), value, &OutlierClass::value);
}

double class_share(const cv::Mat1b& outliers, uint8_t value, const cv::Mat1b& valid) {
  return cv::mean(outliers == value, valid)[0] * 100 / UINT8_MAX;
}

cv::Mat3b render_outliers(const MatchResult& result) {
  const HostPicture& left = result.pair->left;
  const cv::Mat_<uint16_t> green = left.plane(left.channels / 2);
  std::array<cv::Vec3b, UINT8_MAX + 1> colors;
  for (const OutlierClass& each : outlier_classes()) colors[each.value] = each.color;
  cv::Mat3b picture(green.size());
  for (int y = 0; y < picture.rows; ++y) {
    std::transform(green[y], green[y] + green.cols, result.outliers[y], picture[y],
                   [&](int level, uint8_t kind) {
                     return kind == kConsistent ? cv::Vec3b::all(32 + (level >> 9)) : colors[kind];
                   });
  }
  if (!left.valid.empty()) picture.setTo(0, left.valid == 0);
  return picture;
}

}  // namespace vergence
