#include "app/probe/probe_reading.h"

#include <opencv2/core.hpp>

namespace vergence {
namespace {

/// Many truths have no mask, or one that marks only what leaves the image.
bool is_covered_in_row(const cv::Mat1f& row, int column) {
  for (int x = column + 3; x < row.cols; ++x) {
    if (std::abs(row(x) - row(column) - static_cast<float>(x - column)) <= 0.5F) return true;
  }
  return false;
}

}  // namespace

cv::Mat1f line_through(const cv::Mat1f& map, cv::Point pixel, bool is_vertical) {
  return is_vertical ? cv::Mat1f(map.col(pixel.x).t()) : map.row(pixel.y);
}

std::optional<ProbeReading> read_probe(const MatchResult& result, const SharedTruth& truth, cv::Point pixel) {
  const auto probe = std::ranges::find(result.probes, pixel, &PixelProbe::pixel);
  if (probe == result.probes.end()) return std::nullopt;
  const bool is_vertical = result.pair->is_vertical;
  ProbeReading reading{*probe, result.parameters, is_vertical ? result.disparity.rows : result.disparity.cols,
                       result.disparity(pixel)};
  reading.parameters.set_range(result.range);
  reading.is_vertical = is_vertical;
  reading.has_image = result.pair->left.valid.empty() || result.pair->left.valid(pixel) != 0;
  const HostPicture& left = result.pair->left;
  const cv::Rect around = cv::Rect(pixel - cv::Point(3, 3), cv::Size(7, 7)) & cv::Rect({}, left.size());
  reading.is_blown_out =
      5 * cv::countNonZero(left.plane(left.channels / 2)(around) >= 250 * kGreyLevel) >= 4 * around.area();
  if (truth) {
    reading.truth = truth->disparity(pixel);
    reading.is_hidden =
        truth->is_occluded(pixel.y, pixel.x) ||
        is_covered_in_row(line_through(truth->disparity, pixel, is_vertical), reading.column());
  }
  return reading;
}

}  // namespace vergence
