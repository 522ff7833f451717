#include "app/calibrate/relative_pose.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>

namespace vergence {
namespace {

/// A board's corners in the left camera's frame, and the rays on which the right camera sees them.
struct PlacedPair {
  std::vector<cv::Point3d> points;
  std::vector<cv::Point2d> rays;
  double error = 0;
};

/// Stereo cameras face much the same way, so the solver starts from the identity.
cv::Affine3d solve_pose(const std::vector<PlacedPair>& pairs) {
  PlacedPair all;
  for (const PlacedPair& pair : pairs) {
    std::ranges::copy(pair.points, std::back_inserter(all.points));
    std::ranges::copy(pair.rays, std::back_inserter(all.rays));
  }
  cv::Vec3d rotation;
  cv::Vec3d translation;
  cv::solvePnP(all.points, all.rays, cv::Matx33d::eye(), cv::noArray(), rotation, translation,
               /*useExtrinsicGuess=*/true);
  return {rotation, translation};
}

/// The mean angle between the rays and their points, which unlike a distance on the plane z = 1 does not grow
/// towards a wide lens's edge.
double angular_error(const PlacedPair& pair, const cv::Affine3d& pose) {
  double sum = 0;
  for (size_t i = 0; i < pair.points.size(); ++i) {
    sum += cv::norm(cv::normalize(cv::Vec3d(pose * pair.points[i])) -
                    cv::normalize(cv::Vec3d(pair.rays[i].x, pair.rays[i].y, 1)));
  }
  return std::isfinite(sum) ? sum / pair.points.size() : INFINITY;
}

}  // namespace

RelativePose fit_relative_pose(const Lenses& lenses, const std::vector<BoardObservation>& observations) {
  std::vector<PlacedPair> pairs;
  pairs.reserve(observations.size());
  for (const BoardObservation& one : observations)
    pairs.push_back({placed_board(lenses[0], one, 0), normalised_points(lenses[1], one.corners[1])});
  const cv::Affine3d rough = solve_pose(pairs);
  for (PlacedPair& pair : pairs) pair.error = angular_error(pair, rough);
  std::ranges::sort(pairs, {}, &PlacedPair::error);
  pairs.resize(pairs.size() - pairs.size() / 4);

  const cv::Affine3d pose = solve_pose(pairs);
  double sum = 0;
  for (const PlacedPair& pair : pairs) sum += angular_error(pair, pose);
  return {pose, lenses[1].matrix(0, 0) * sum / pairs.size()};
}

}  // namespace vergence
