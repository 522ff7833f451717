#include <map>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/rig/correspondences.h"
#include "app/rig/grey_view.h"

namespace vergence {
namespace {

constexpr int kFeaturePixels = 250'000;
constexpr int kMaxFeatures = 1500;

constexpr size_t kFeatureNeighbours = 6;
constexpr size_t kMaxRefinedMatches = 400;

struct ViewFeatures {
  std::vector<cv::Point2d> points;  ///< They are in the pixels of the full picture.
  cv::Mat descriptors;
  double scale = 1;
};

ViewFeatures find_view_features(const HostPicture& picture) {
  const GreyView view = reduced_grey(picture, kFeaturePixels);
  ViewFeatures features{{}, {}, std::max(view.scale.x, view.scale.y)};
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(view.levels, mean, deviation, view.valid);
  if (std::min(view.levels.cols, view.levels.rows) < 16 || deviation[0] < 0.1) return features;

  // At one contrast, a dark view gives the same features as a bright one.
  const double gain = 50 / deviation[0];
  cv::Mat1b bytes;
  view.levels.convertTo(bytes, CV_8U, gain, 120 - gain * mean[0]);
  std::vector<cv::KeyPoint> keys;
  cv::SIFT::create(kMaxFeatures, 3, 0.02)->detectAndCompute(bytes, view.valid, keys, features.descriptors);
  for (const cv::KeyPoint& key : keys) features.points.push_back(view.to_picture(key.pt));
  return features;
}

/// Keeps the features that are clearly closer to one partner than to any other, and gives none two. The
/// others include those of the feature's own view: where a pattern repeats, the nearest partner may be a
/// period off.
Correspondences pair_up_features(const ViewFeatures& left, const ViewFeatures& right) {
  if (left.points.empty() || right.points.size() < 2) return {};
  std::vector<std::vector<cv::DMatch>> candidates;
  cv::BFMatcher(cv::NORM_L2).knnMatch(left.descriptors, right.descriptors, candidates, 2);
  std::vector<std::vector<cv::DMatch>> twins;
  cv::BFMatcher(cv::NORM_L2).knnMatch(left.descriptors, left.descriptors, twins, 2);
  std::ranges::stable_sort(candidates, {}, [](const auto& best) { return best[0].distance; });
  Correspondences matches;
  for (const std::vector<cv::DMatch>& best : candidates) {
    if (best[0].distance >= 0.75 * std::min(best[1].distance, twins[best[0].queryIdx].back().distance))
      continue;
    const Correspondence match{left.points[best[0].queryIdx], right.points[best[0].trainIdx]};
    const auto shares_point = [&](const Correspondence& other) {
      return other.left == match.left || other.right == match.right;
    };
    if (std::ranges::none_of(matches, shares_point)) matches.push_back(match);
  }
  return matches;
}

/// Whatever the cameras and lenses, the row offset changes slowly across the picture; a stray's does not.
Correspondences reject_outliers(const Correspondences& matches, double scale) {
  if (matches.size() <= kFeatureNeighbours) return {};
  Correspondences kept;
  Correspondences nearest(kFeatureNeighbours + 1);
  for (const Correspondence& match : matches) {
    const auto distance = [&](const Correspondence& other) {
      return (other.left - match.left).dot(other.left - match.left);
    };
    std::ranges::partial_sort_copy(matches, nearest, {}, distance, distance);
    const auto agrees = [&](const Correspondence& other) {
      const double apart = std::sqrt(distance(other));
      return std::abs(other.row_offset() - match.row_offset()) < 1.5 * scale + 0.08 * apart &&
             std::abs(other.disparity() - match.disparity()) < 10 * scale + apart;
    };
    if (std::ranges::count_if(nearest, agrees) > std::ssize(nearest) / 2) kept.push_back(match);
  }
  return kept;
}

/// Moves the right point to where the full pictures correlate best, if that is nearby.
std::optional<Correspondence> refined_by_ncc(const StereoPair& pair, const Correspondence& match,
                                             double scale) {
  const int reach = cvCeil(scale) + 1;
  const int radius = cvRound(4 * scale);
  const auto patch = [](const HostPicture& picture, cv::Point centre, int half) {
    const cv::Rect area(centre.x - half, centre.y - half, 2 * half + 1, 2 * half + 1);
    const bool is_inside = (area & cv::Rect({}, picture.size())) == area;
    return is_inside ? cv::Mat1f(picture.plane(picture.channels / 2)(area)) : cv::Mat1f();
  };
  const cv::Point left = match.left;
  const cv::Point right = match.right;
  const cv::Mat1f pattern = patch(pair.left, left, radius);
  const cv::Mat1f area = patch(pair.right, right, radius + reach);
  if (pattern.empty() || area.empty()) return {};

  cv::Mat1f scores;
  const double mean = cv::mean(pattern)[0];  // Without it, floats are too coarse for the peak's shape.
  cv::matchTemplate(area - mean, pattern - mean, scores, cv::TM_CCOEFF_NORMED);
  cv::Point peak;
  cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &peak);
  if (!cv::Rect(1, 1, scores.cols - 2, scores.rows - 2).contains(peak)) return {};
  const auto vertex = [&](cv::Point step) {
    const double before = scores(peak) - scores(peak - step);
    const double after = scores(peak) - scores(peak + step);
    return before + after > 0 ? 0.5 * (before - after) / (before + after) : 0;
  };
  const cv::Point2d whole = right + peak - cv::Point(reach, reach);
  return Correspondence{left, whole + cv::Point2d(vertex({1, 0}), vertex({0, 1}))};
}

Correspondences all_refined_by_ncc(const StereoPair& pair, const Correspondences& matches, double scale) {
  Correspondences sharp;
  for (size_t i = 0; i < std::min(matches.size(), kMaxRefinedMatches); ++i) {
    if (const auto match = refined_by_ncc(pair, matches[i], scale)) sharp.push_back(*match);
  }
  return sharp.size() >= kMinFeatureMatches ? sharp : matches;
}

}  // namespace

Correspondences match_corners(const StereoPair& pair, const Correspondences& coarse) {
  constexpr int kCellsAcross = 12;
  constexpr int kCellsDown = 6;
  constexpr float kWeakestCorner = 0.5;
  constexpr size_t kFewestCorners = 20;
  const GreyView view = reduced_grey(pair.left, kCoarsePixels);
  cv::Mat1f strength;
  cv::cornerMinEigenVal(view.levels, strength, 7);
  std::map<int, std::pair<float, Correspondence>> best_of_cell;
  for (const Correspondence& match : coarse) {
    const cv::Point pixel(cvFloor(match.left.x / view.scale.x), cvFloor(match.left.y / view.scale.y));
    const int cell =
        pixel.y * kCellsDown / strength.rows * kCellsAcross + pixel.x * kCellsAcross / strength.cols;
    if (strength(pixel) < kWeakestCorner) continue;
    auto& best = best_of_cell[cell];
    if (strength(pixel) > best.first) best = {strength(pixel), match};
  }
  Correspondences corners;
  for (const auto& [cell, best] : best_of_cell) {
    if (const auto match = refined_by_ncc(pair, best.second, std::max(1.5, view.scale.x)))
      corners.push_back(*match);
  }
  return corners.size() >= kFewestCorners ? corners : Correspondences();
}

Correspondences match_features(const StereoPair& pair) {
  std::array<ViewFeatures, 2> features;
  cv::parallel_for_({0, 2}, [&](const cv::Range& sides) {
    for (int side = sides.start; side < sides.end; ++side)
      features.at(side) = find_view_features(side == 0 ? pair.left : pair.right);
  });
  const auto& [left, right] = features;
  Correspondences matches = reject_outliers(pair_up_features(left, right), left.scale);
  if (matches.size() < kMinFeatureMatches) return {};
  return left.scale > 2 ? all_refined_by_ncc(pair, matches, left.scale) : matches;
}

}  // namespace vergence
