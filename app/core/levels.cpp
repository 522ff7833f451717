#include "app/core/levels.h"

#include <algorithm>
#include <bit>
#include <opencv2/imgproc.hpp>

#include "app/core/quantile.h"

namespace vergence {
namespace {

cv::Mat1b is_between(const cv::Mat& values, double low, double high) {
  cv::Mat1b mask;
  cv::inRange(values, low, high, mask);
  return mask;
}

/// Returns the extremes of the values that hang together. It starts from percentiles and grows outwards until
/// it meets a gap: real highlights fade into the rest of the picture, and a hot pixel does not.
LevelRange connected_extremes(const cv::Mat& values) {
  constexpr int kSampleSide = 256;
  constexpr size_t kOutliersOneIn = 200;
  constexpr int kMostSteps = 12;
  LevelRange all;
  cv::minMaxLoc(values, &all.black, &all.white);

  cv::Mat sample;
  cv::resize(values, sample, {std::min(values.cols, kSampleSide), std::min(values.rows, kSampleSide)}, 0, 0,
             cv::INTER_NEAREST);
  std::vector<double> bulk;
  sample.reshape(1, 1).convertTo(bulk, CV_64F);
  // A value for "no data", such as −9999, may fill any share of the image.
  if (all.black < 0) std::erase(bulk, all.black);
  if (bulk.empty()) return all;
  const size_t outliers = bulk.size() / kOutliersOneIn;
  LevelRange range{all.black < 0 ? ranked(bulk, outliers) : all.black,
                   ranked(bulk, bulk.size() - 1 - outliers)};
  const double gap = (range.white - std::min(range.black, 0.0)) / 4;
  if (gap == 0) return all;

  for (int step = 0; step < kMostSteps && (range.black > all.black || range.white < all.white); ++step) {
    const LevelRange before = range;
    cv::minMaxLoc(values, &range.black, &range.white, nullptr, nullptr,
                  is_between(values, before.black - gap, before.white + gap));
    if (range.black == before.black && range.white == before.white) break;
  }
  return range;
}

/// Black is 0 unless there are negative values, and counts from 0 fill a whole number of bits.
LevelRange range_in_use(const cv::Mat& image) {
  if (image.depth() == CV_8U) return {0, UINT8_MAX};
  const LevelRange range = connected_extremes(without_non_numbers(image).reshape(1));
  if (range.black < 0) return range;
  if (is_float(image)) return {0, range.white};
  const auto brightest = static_cast<uint64_t>(std::max<double>(range.white, UINT8_MAX));
  return {0, static_cast<double>(std::bit_ceil(brightest + 1) - 1)};
}

}  // namespace

void Levels::cover(const cv::Mat& image) {
  const LevelRange own = range_in_use(image);
  LevelRange& range = ranges_.try_emplace(image.depth(), own).first->second;
  range = {std::min(range.black, own.black), std::max(range.white, own.white)};
}

bool Levels::nearly_covers(const cv::Mat& image) const {
  constexpr double kLeastShare = 0.98;
  const auto found = ranges_.find(image.depth());
  if (found == ranges_.end()) return false;
  const cv::Mat values = without_non_numbers(image).reshape(1);
  return cv::countNonZero(is_between(values, found->second.black, found->second.white)) >=
         kLeastShare * static_cast<double>(values.total());
}

LevelRange Levels::range_for(int depth) const {
  const LevelRange range = ranges_.at(depth);
  return {range.black, range.white > range.black ? range.white : range.black + std::max(1.0, -range.black)};
}

bool is_float(const cv::Mat& image) {
  return image.depth() == CV_16F || image.depth() == CV_32F || image.depth() == CV_64F;
}

cv::Mat without_non_numbers(const cv::Mat& image) {
  if (!is_float(image)) return image;
  cv::Mat1f values;
  image.reshape(1).convertTo(values, CV_32F);
  for (float& value : values) value = std::isfinite(value) ? value : 0;
  return cv::Mat(values).reshape(image.channels());
}

}  // namespace vergence
