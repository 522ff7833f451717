#include "app/input/row_evidence.h"

#include <numbers>
#include <opencv2/core.hpp>

namespace vergence {
namespace {

double median_magnitude(const cv::Mat1d& errors) {
  cv::Mat1d sorted;
  cv::sort(cv::abs(errors), sorted, cv::SORT_EVERY_COLUMN);
  return sorted(sorted.rows / 2);
}

/// A small turn moves a point's row by a sum of 1, x, xy and y², counted from the image's centre. `design`
/// has those terms. Reweighting makes the fit ignore stray matches.
cv::Mat1d without_drift(const cv::Mat1d& errors, const cv::Mat1d& design) {
  constexpr int kRounds = 8;
  cv::Mat1d weights(errors.size(), 1.0);
  cv::Mat1d rest;
  for (int round = 0; round < kRounds; ++round) {
    cv::Mat1d drift;
    cv::solve(design.mul(cv::repeat(weights, 1, design.cols)), errors.mul(weights), drift, cv::DECOMP_SVD);
    rest = errors - design * drift;
    cv::pow(cv::abs(rest) + 0.05, -0.5, weights);
  }
  return rest;
}

/// Features are found in reduced images, so their errors grow with the size.
double row_tolerance(cv::Size size) {
  return 0.7 * std::max(1.0, std::max(size.width, size.height) / 1280.0);
}

}  // namespace

RowErrors row_errors_of(const PointMatches& matches, cv::Size size, bool is_vertical) {
  cv::Mat1d errors;
  cv::Mat1d drift_terms;
  for (const PointMatch& match : matches) {
    errors.push_back(is_vertical ? match.disparity() : match.row_offset());
    double x = static_cast<double>(match.right.x) / size.width - 0.5;
    double y = static_cast<double>(match.right.y) / size.height - 0.5;
    if (is_vertical) std::swap(x, y);
    drift_terms.push_back(cv::Mat1d(cv::Matx14d(1, x, x * y, y * y)));
  }
  const cv::Mat1d magnitudes = cv::abs(errors);
  return {median_magnitude(errors), cv::mean(cv::min(magnitudes, 4.0))[0],
          median_magnitude(without_drift(errors, drift_terms))};
}

bool are_plainly_rectified(const RowErrors& as_given, const RowErrors& when_rectified, cv::Size size,
                           double focal_px) {
  constexpr double kLargestDrift = 0.3 * std::numbers::pi / 180;
  const double clearly_worse = 1.5 * as_given.median + 0.05;
  if (as_given.median > row_tolerance(size) || when_rectified.median < clearly_worse) return false;
  return when_rectified.median > kLargestDrift * focal_px ||
         when_rectified.median_without_drift > clearly_worse;
}

bool looks_stale(const RowErrors& when_rectified, cv::Size size) {
  return when_rectified.median > row_tolerance(size);
}

}  // namespace vergence
