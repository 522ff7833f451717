// Each camera is rotated about its centre until the rows agree. Unlike a free pair of homographies, a
// rotation cannot shear or fold a view, and a weak pull towards no change settles what the scene leaves open.
#include <fmt/format.h>
#include <opencv2/calib3d.hpp>

#include "app/rig/correspondences.h"
#include "app/rig/thresholds.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr double kMaxRigRotation = 0.4;  // Beyond it, one side of a view is stretched to twice the other.

/// Angles are in radians, and lengths in focal lengths.
enum RigTerm { kRigYaw, kRigRoll, kRightPitch, kRightYaw, kRightRoll, kRightZoom, kRightDrop, kRigTermCount };
using RigTerms = cv::Vec<double, kRigTermCount>;
using ViewHomographies = std::array<cv::Matx33d, 2>;

cv::Point2d through_homography(const cv::Matx33d& homography, cv::Point2d point) {
  const cv::Vec3d mapped = homography * cv::Vec3d(point.x, point.y, 1);
  return {mapped[0] / mapped[2], mapped[1] / mapped[2]};
}

/// The view's centre stays where it is but for the `drop`, and so the disparities stay what they were.
cv::Matx33d rotated_view(cv::Size size, const cv::Vec3d& rotation_vector, double zoom, double drop) {
  // The true one is unknown, and matters little for small rotations.
  const double focal = std::max(size.width, size.height);
  const cv::Matx33d camera(focal, 0, (size.width - 1) / 2.0, 0, focal, (size.height - 1) / 2.0, 0, 0, 1);
  cv::Matx33d rotation;
  cv::Rodrigues(rotation_vector, rotation);
  const cv::Point2d centre = zoom * through_homography(rotation, {0, 0});
  const cv::Matx33d place(zoom, 0, -centre.x, 0, zoom, drop - centre.y, 0, 0, 1);
  return camera * place * rotation * camera.inv();
}

ViewHomographies rig_homographies(cv::Size size, const RigTerms& terms) {
  const cv::Vec3d both(0, terms[kRigYaw], terms[kRigRoll]);
  const cv::Vec3d right(terms[kRightPitch], terms[kRightYaw], terms[kRightRoll]);
  return {rotated_view(size, both, 1, 0),
          rotated_view(size, both + right, std::exp(terms[kRightZoom]), terms[kRightDrop])};
}

cv::Mat1d remaining_row_offsets(const Correspondences& matches, cv::Size size, const RigTerms& terms) {
  const ViewHomographies views = rig_homographies(size, terms);
  cv::Mat1d offsets;
  for (const Correspondence& match : matches) {
    offsets.push_back(through_homography(views[0], match.left).y -
                      through_homography(views[1], match.right).y);
  }
  return offsets;
}

/// One Gauss-Newton step of IRLS, in which matches that are further off than most count for little.
RigTerms improved_rig(const Correspondences& matches, cv::Size size, const RigTerms& terms) {
  constexpr double kStep = 1e-6;
  const cv::Mat1d offsets = remaining_row_offsets(matches, size, terms);
  cv::Mat1d jacobian(offsets.rows, kRigTermCount);
  for (int term = 0; term < kRigTermCount; ++term) {
    RigTerms moved = terms;
    moved[term] += kStep;
    jacobian.col(term) = (remaining_row_offsets(matches, size, moved) - offsets) / kStep;
  }
  cv::Mat1d sizes;
  cv::sort(cv::abs(offsets), sizes, cv::SORT_EVERY_COLUMN);
  const double noise = std::max(0.1, 3 * sizes(sizes.rows / 2));

  const RigTerms usual(0.01, 0.03, 0.02, 0.02, 0.2, 0.1, 1);  // These are the usual sizes of the terms.
  RigTerms pull;
  cv::divide(1, usual.mul(usual), pull);
  auto normal = cv::Matx<double, kRigTermCount, kRigTermCount>::diag(pull);
  RigTerms gradient = pull.mul(terms);
  // Lens distortion errs alike in all matches, so many are worth no more against the pull than a few.
  const double worth = std::min(1.0, 20.0 / offsets.rows);
  for (int i = 0; i < offsets.rows; ++i) {
    const RigTerms slope(jacobian[i]);
    const double weight = worth / (noise * noise + offsets(i) * offsets(i));
    normal += weight * slope * slope.t();
    gradient += weight * offsets(i) * slope;
  }
  return terms - normal.solve(gradient, cv::DECOMP_CHOLESKY);
}

}  // namespace

std::array<cv::Matx33d, 2> rectify_from_features(const Correspondences& matches, cv::Size size) {
  if (matches.empty()) {
    throw Error("The views have too few features in common to be rectified from them; use a calibration.");
  }
  RigTerms terms;
  for (int step = 0; step < 30; ++step) terms = improved_rig(matches, size, terms);
  const double rotation =
      std::max({std::abs(terms[kRigYaw]), std::abs(terms[kRightYaw]), std::abs(terms[kRightPitch])});
  if (!cv::checkRange(terms) || rotation > kMaxRigRotation) {
    throw Error(
        "The views cannot be rectified from their features without distorting them; use a calibration.");
  }
  const std::vector<double> errors = cv::Mat(cv::abs(remaining_row_offsets(matches, size, terms)));
  if (const double error = quantile(errors, 0.75); error > 1.3 * RigThresholds(size).max_epipolar_error) {
    throw Error(fmt::format("Rectifying from features leaves a quarter of the rows over {:.1f} px apart, as "
                            "lens distortion does.",
                            error),
                {{"calib"}, {"rectify", {"off"}, "to match the pair as it is"}});
  }
  return rig_homographies(size, terms);
}

}  // namespace vergence
