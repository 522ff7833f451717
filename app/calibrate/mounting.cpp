// A chessboard looks the same when it is rotated or mirrored, so the corners of such views are paired
// wrongly. A board's centre and its normal do not depend on that pairing, and the orthogonal matrix that
// takes them from one camera to the other (Kabsch's method) tells how the cameras are mounted.
#include "app/calibrate/mounting.h"

#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "app/core/quantile.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

/// The same direction in the left and in the right camera's frame.
using DirectionPair = std::array<cv::Vec3d, 2>;

/// The boards' normals, and then their offsets from the mean centre, in units of its distance.
std::vector<DirectionPair> board_directions(const Lenses& lenses,
                                            const std::vector<BoardObservation>& observations) {
  const size_t count = observations.size();
  std::vector<DirectionPair> directions(2 * count);
  for (size_t view = 0; view < 2; ++view) {
    cv::Vec3d mean_centre;
    for (size_t i = 0; i < count; ++i) {
      const std::vector<cv::Point3d> corners = placed_board(lenses[view], observations[i], view);
      directions[i][view] = board_normal(corners);
      directions[count + i][view] = cv::Vec3d(cv::mean(corners).val);
      mean_centre += directions[count + i][view] / static_cast<double>(count);
    }
    for (size_t i = count; i < 2 * count; ++i)
      directions[i][view] = (directions[i][view] - mean_centre) / cv::norm(mean_centre);
  }
  return directions;
}

struct ViewAlignment {
  cv::Matx33d right_from_left;
  double error;  ///< The upper quartile of the distances that remain.
};

/// The best rotation, or with a `determinant` of −1 the best reflection.
ViewAlignment align_directions(const std::vector<DirectionPair>& directions, double determinant) {
  ViewAlignment best{};
  std::vector<double> errors(directions.size());
  // The second round leaves out the worst, since a far board's tilt is sometimes found the wrong way round.
  for (int round = 0; round < 2; ++round) {
    cv::Matx33d covariance;
    for (size_t i = 0; i < directions.size(); ++i) {
      if (errors[i] <= best.error) covariance += directions[i][1] * directions[i][0].t();
    }
    cv::Matx31d values;
    cv::Matx33d u;
    cv::Matx33d vt;
    cv::SVD::compute(covariance, values, u, vt);
    best.right_from_left = u * cv::Matx33d::diag({1, 1, determinant * cv::determinant(u * vt)}) * vt;
    for (size_t i = 0; i < directions.size(); ++i)
      errors[i] = cv::norm(best.right_from_left * directions[i][0] - directions[i][1]);
    best.error = quantile(errors, 0.75);
  }
  return best;
}

}  // namespace

void check_mounting(const Lenses& lenses, const std::vector<BoardObservation>& observations) {
  // Views that do not belong together fit every way about equally badly, and are not this check's to refuse.
  constexpr double kClearlyBetter = 3;
  const std::vector<DirectionPair> directions = board_directions(lenses, observations);
  const ViewAlignment rotation = align_directions(directions, 1);
  if (kClearlyBetter * align_directions(directions, -1).error < rotation.error) {
    throw Error(
        "One camera's pictures are mirrored against the other's. Switch off the mirroring in its driver, or "
        "flip its pictures back, and calibrate again.");
  }

  std::vector<double> unrotated;
  unrotated.reserve(directions.size());
  for (const DirectionPair& pair : directions) unrotated.push_back(cv::norm(pair[0] - pair[1]));
  const cv::Matx33d& m = rotation.right_from_left;
  const double roll = std::abs(std::atan2(m(1, 0) - m(0, 1), m(0, 0) + m(1, 1))) * 180 / CV_PI;
  if (roll < 45 || kClearlyBetter * rotation.error > quantile(unrotated, 0.75)) return;
  throw Error(
      fmt::format("One camera is {}: its pictures are rotated by {:.0f}° against the other's. Mount both the "
                  "same way up, "
                  "or rotate that camera's pictures in its driver, and calibrate again.",
                  roll > 135 ? "upside down" : "on its side", roll));
}

}  // namespace vergence
