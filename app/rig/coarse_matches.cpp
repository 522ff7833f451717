#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/pipeline/pipeline.h"
#include "app/rig/correspondences.h"
#include "app/rig/grey_view.h"
#include "gpu/refine/maps.h"

namespace vergence {
namespace {

constexpr double kCoarseReach = 0.6;  // This is a share of the width, to either side.
constexpr int kCoarseWindow = 7;
constexpr double kMinCoarseCorrelation = 0.7;
constexpr double kMinCoarseTexture = 0.3;
constexpr int kMinCoarsePatch = 40;
// This share of the textured pixels must match. Rows that do not line up give half as many.
constexpr double kMinCoarseShare = 0.25;
constexpr double kMinCoarseMatches = 200;

SharedResult match_grey_views(const GreyView& left, const GreyView& right, DisparityRange range) {
  Parameters parameters;
  parameters.set_range(range);
  parameters.set(keys::kCostCensusWidth, 5);
  parameters.set(keys::kCostCensusHeight, 5);
  parameters.set(keys::kSgmP2, 100);
  parameters.set(keys::kFillOcclusions, 0);
  parameters.set(keys::kFillMismatches, 0);
  parameters.set(keys::kFillLargestGuess, kGuessEverything);
  parameters.set(keys::kFilterMedian, 1);
  // More threads would take longer to gather than to work, and a batch has other frames for them.
  constexpr int kPixelsForEachThread = 12'000;
  Device device(
      {.choice = DeviceChoice::Cpu, .threads = divide_up(left.levels.size().area(), kPixelsForEachThread)});
  return Pipeline(device, SIZE_MAX).match(make_stereo_pair(left.levels, right.levels), parameters);
}

/// The right view's values at the left view's pixels, and 0 where it has none.
cv::Mat seen_from_left(const cv::Mat& right, const cv::Mat1f& disparity) {
  cv::Mat2f source(disparity.size());
  for (int y = 0; y < source.rows; ++y) {
    for (int x = 0; x < source.cols; ++x) source(y, x) = cv::Vec2f(x - disparity(y, x), y);
  }
  cv::Mat warped;
  cv::remap(right, warped, source, {}, cv::INTER_LINEAR);
  return warped;
}

/// The normalised correlation over the pixels of each window whose weight is 1.
cv::Mat1f weighted_ncc(const cv::Mat1f& a, const cv::Mat1f& b, const cv::Mat1f& weight) {
  const cv::Mat1f total = cv::max(window_mean(weight, kCoarseWindow), 1e-3);
  const auto mean = [&](const cv::Mat& values) -> cv::Mat {
    return window_mean(values.mul(weight), kCoarseWindow) / total;
  };
  const cv::Mat mean_a = mean(a);
  const cv::Mat mean_b = mean(b);
  const cv::Mat variance_a = mean(a.mul(a)) - mean_a.mul(mean_a);
  const cv::Mat variance_b = mean(b.mul(b)) - mean_b.mul(mean_b);
  cv::Mat spread;
  cv::sqrt(cv::max(variance_a.mul(variance_b), 0.01), spread);
  return (mean(a.mul(b)) - mean_a.mul(mean_b)) / spread;
}

/// Smoothness lets a wrong guess pass the left-right check, so the pictures themselves must agree too.
cv::Mat1b confirmed_pixels(const GreyView& left, const GreyView& right, const MatchResult& result,
                           const cv::Mat1b& textured) {
  cv::Mat1b sure = (result.outliers == kConsistent) & left.valid;
  cv::Mat1f disparity = result.disparity.clone();
  disparity.setTo(0, ~sure);
  sure &= seen_from_left(right.valid, disparity) == 255;
  cv::Mat1f weight;
  sure.convertTo(weight, CV_32F, 1.0 / 255);
  const cv::Mat1f partner = seen_from_left(right.levels, disparity);
  sure &= weighted_ncc(left.levels, partner, weight) > kMinCoarseCorrelation;
  sure &= textured;

  // What agrees by chance does so in small patches.
  constexpr int16_t kDropped = INT16_MIN / 2;
  cv::Mat1s sixteenths;
  disparity.convertTo(sixteenths, CV_16S, 16);
  sixteenths.setTo(kDropped, ~sure);
  cv::filterSpeckles(sixteenths, kDropped, kMinCoarsePatch, 16);
  return sixteenths != kDropped;
}

/// Coarse disparities that differ by less than this may be the same.
constexpr double kCoarseSlack = 1.5;

struct CoarseMap {
  cv::Mat1f disparity;
  cv::Mat1b sure;

  int negative_count() const { return cv::countNonZero(sure & (disparity < -kCoarseSlack)); }
};

/// A repeating pattern can match a whole period off, over a patch of some size. A few matches that lie
/// far from all others, and across 0 from them, are taken for that.
Correspondences reject_periodic_outliers(Correspondences matches) {
  const double low = match_quantile(matches, 0.04, &Correspondence::disparity);
  const double high = match_quantile(matches, 0.96, &Correspondence::disparity);
  const double gap = 0.5 * (high - low) + 8;
  std::erase_if(matches, [&](const Correspondence& match) {
    return low + high > 0 ? match.disparity() < std::min(0.0, low - gap)
                          : match.disparity() > std::max(0.0, high + gap);
  });
  return matches;
}

/// A repeating pattern fits a positive disparity as well as a negative one, and then the positive one is
/// far likelier. Views that are really swapped, or converge, have no such second reading.
bool has_positive_reading(const CoarseMap& free, const CoarseMap& positive) {
  const cv::Mat1b is_same = free.sure & (cv::abs(free.disparity - positive.disparity) < kCoarseSlack);
  return cv::countNonZero(positive.sure & ~is_same) >= 0.4 * free.negative_count();
}

}  // namespace

Correspondences match_coarsely(const StereoPair& pair, int pixel_count) {
  const GreyView left = reduced_grey(pair.left, pixel_count);
  const GreyView right = reduced_grey(pair.right, pixel_count);
  const cv::Mat1b textured = (row_texture(left.levels) > kMinCoarseTexture) & left.valid;
  const double needed = std::max(kMinCoarseMatches, kMinCoarseShare * cv::countNonZero(textured));
  if (std::min(textured.cols, textured.rows) < kCoarseWindow || cv::countNonZero(textured) < needed)
    return {};
  const auto match_within = [&](double from, double to) {
    const int min = cvFloor(from * left.levels.cols);
    const SharedResult result = match_grey_views(left, right, {min, cvCeil(to * left.levels.cols) - min + 1});
    return CoarseMap{result->disparity, confirmed_pixels(left, right, *result, textured)};
  };
  CoarseMap map = match_within(-kCoarseReach, kCoarseReach);
  if (map.negative_count() > 0.3 * cv::countNonZero(map.sure)) {
    const CoarseMap positive = match_within(0, 0.9);
    if (has_positive_reading(map, positive)) map = positive;
  }
  std::vector<cv::Point> pixels;
  cv::findNonZero(map.sure, pixels);
  if (static_cast<double>(pixels.size()) < needed) return {};

  Correspondences matches;
  for (const cv::Point2d pixel : pixels) {
    const cv::Point2d step(map.disparity(pixel), 0);
    matches.push_back({left.to_picture(pixel), right.to_picture(pixel - step)});
  }
  return reject_periodic_outliers(std::move(matches));
}

}  // namespace vergence
