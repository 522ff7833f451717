#include "app/calibrate/rig_fit.h"

#include <numeric>
#include <opencv2/calib3d.hpp>

#include "app/camera/lens.h"
#include "app/camera/rectify.h"

namespace vergence {
namespace {

const cv::TermCriteria kUntilSettled(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 20, 1e-6);

/// Sightings as OpenCV's solvers take them.
struct SolverPoints {
  std::vector<std::vector<cv::Point3f>> on_board;
  std::array<std::vector<std::vector<cv::Point2f>>, 2> corners;
};

/// Keeps at most `most` corners of each sighting. They are drawn at random, since a stride could follow a
/// line.
SolverPoints solver_points(const std::vector<Sighting>& sightings, size_t most) {
  SolverPoints points;
  cv::RNG random;
  for (const Sighting& sighting : sightings) {
    std::vector<int> chosen(sighting.on_board.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    cv::randShuffle(chosen, 1, &random);
    chosen.resize(std::min(most, chosen.size()));
    const auto pick = [&chosen](const auto& all, auto& kept) {
      for (const int index : chosen) kept.push_back(all[index]);
    };
    pick(sighting.on_board, points.on_board.emplace_back());
    for (size_t view = 0; view < 2; ++view) pick(sighting.corners[view], points.corners[view].emplace_back());
  }
  return points;
}

/// The flags that hold ever more of a model's terms at 0.
std::vector<int> ever_fewer_terms(LensKind kind) {
  if (kind == LensKind::Fisheye) {
    const int last_two = cv::fisheye::CALIB_FIX_K4 | cv::fisheye::CALIB_FIX_K3;
    return {0, cv::fisheye::CALIB_FIX_K4, last_two, last_two | cv::fisheye::CALIB_FIX_K2};
  }
  const int third = cv::CALIB_FIX_K3 | cv::CALIB_FIX_K6;
  return {0, third, third | cv::CALIB_FIX_K2 | cv::CALIB_FIX_K5};
}

/// OpenCV's solvers fill this in.
struct SolvedRig {
  std::array<cv::Mat, 2> matrix;
  std::array<cv::Mat, 2> terms;
  cv::Mat rotation;
  cv::Mat translation;
  double rms = NAN;
};

/// Each camera alone, which a joint fit needs as its start.
SolvedRig solve_apart(const SolverPoints& points, cv::Size image, int flags) {
  SolvedRig rig;
  for (size_t view = 0; view < 2; ++view) {
    cv::calibrateCamera(points.on_board, points.corners[view], image, rig.matrix[view], rig.terms[view],
                        cv::noArray(), cv::noArray(), cv::CALIB_USE_LU | flags, kUntilSettled);
  }
  return rig;
}

SolvedRig solve_pinholes(const SolverPoints& points, cv::Size image, int flags) {
  SolvedRig rig = solve_apart(points, image, flags);
  rig.rms = cv::stereoCalibrate(points.on_board, points.corners[0], points.corners[1], rig.matrix[0],
                                rig.terms[0], rig.matrix[1], rig.terms[1], image, rig.rotation,
                                rig.translation, cv::noArray(), cv::noArray(),
                                cv::CALIB_USE_LU | cv::CALIB_USE_INTRINSIC_GUESS | flags, kUntilSettled);
  return rig;
}

/// This solver takes undamped steps, and throws if they lead it astray. So it gets several focal lengths to
/// start from.
SolvedRig solve_fisheyes(const SolverPoints& points, cv::Size image, int flags) {
  constexpr int kAlways = int{cv::fisheye::CALIB_USE_INTRINSIC_GUESS} |
                          cv::fisheye::CALIB_RECOMPUTE_EXTRINSIC | cv::fisheye::CALIB_FIX_SKEW;
  const SolvedRig start = solve_apart(points, image, cv::CALIB_FIX_K3 | cv::CALIB_ZERO_TANGENT_DIST);
  for (const double factor : {1.0, 0.8, 1.25, 0.6}) {
    SolvedRig rig;
    for (size_t view = 0; view < 2; ++view) {
      rig.matrix[view] = start.matrix[view] * cv::Matx33d::diag({factor, factor, 1});
      rig.terms[view] = cv::Mat1d::zeros(1, 4);
    }
    try {
      rig.rms = cv::fisheye::stereoCalibrate(points.on_board, points.corners[0], points.corners[1],
                                             rig.matrix[0], rig.terms[0], rig.matrix[1], rig.terms[1], image,
                                             rig.rotation, rig.translation, kAlways | flags, kUntilSettled);
    } catch (const cv::Exception&) {
      continue;
    }
    if (std::isfinite(rig.rms)) return rig;
  }
  return {};
}

std::optional<RigFit> fit_cameras(const SolverPoints& points, cv::Size image, LensTerms model) {
  const int fixed = ever_fewer_terms(model.kind)[model.terms_dropped];
  const bool is_fisheye = model.kind == LensKind::Fisheye;
  const bool is_rational = model.kind == LensKind::Rational;
  const SolvedRig rig =
      is_fisheye ? solve_fisheyes(points, image, fixed)
                 : solve_pinholes(points, image, fixed | (is_rational ? cv::CALIB_RATIONAL_MODEL : 0));
  if (!std::isfinite(rig.rms)) return std::nullopt;
  const auto lens = [&](size_t view) {
    std::vector<double> distortion = rig.terms[view].reshape(1, 1);
    distortion.resize(is_fisheye ? 4 : is_rational ? 8 : 5);
    return Lens{rig.matrix[view], distortion, is_fisheye};
  };
  return RigFit{{lens(0), lens(1), rig.rotation, rig.translation}, model, rig.rms};
}

/// The board's corners in the left camera's frame.
std::vector<cv::Point3d> placed_board(const Lens& left, const Sighting& sighting) {
  const std::vector<cv::Point2d> pixels(sighting.corners[0].begin(), sighting.corners[0].end());
  const cv::Matx33d identity = cv::Matx33d::eye();
  cv::Vec3d turn;
  cv::Vec3d shift;
  cv::solvePnP(sighting.on_board, undistorted_points(left, {identity, identity}, pixels), identity,
               cv::noArray(), turn, shift);
  const cv::Affine3d pose(turn, shift);
  std::vector<cv::Point3d> points;
  points.reserve(pixels.size());
  for (const cv::Point3f corner : sighting.on_board) points.push_back(pose * cv::Point3d(corner));
  return points;
}

}  // namespace

std::optional<RigFit> fit_rig(const std::vector<Sighting>& sightings, cv::Size image, LensTerms model,
                              size_t most_corners) {
  // OpenCV's fisheye solver needs the same number of corners in every pair.
  for (const Sighting& sighting : sightings) {
    if (model.kind == LensKind::Fisheye) most_corners = std::min(most_corners, sighting.on_board.size());
  }
  const SolverPoints points = solver_points(sightings, most_corners);
  try {
    for (; model.terms_dropped < ever_fewer_terms(model.kind).size(); ++model.terms_dropped) {
      std::optional<RigFit> fit = fit_cameras(points, image, model);
      if (fit && !folds_inside(fit->rig.left, image) && !folds_inside(fit->rig.right, image)) return fit;
    }
  } catch (const cv::Exception&) {
    return std::nullopt;  // Poses that are all alike leave the solver without a start.
  }
  return std::nullopt;
}

double sighting_error(const RawRig& rig, const Sighting& sighting) {
  const std::vector<cv::Point3d> points = placed_board(rig.left, sighting);
  const std::array projected = {projected_points(rig.left, {}, points),
                                projected_points(rig.right, {rig.rotation, rig.translation}, points)};
  double sum = 0;
  for (size_t view = 0; view < 2; ++view) {
    for (size_t i = 0; i < points.size(); ++i) {
      const cv::Point2d miss = projected[view][i] - cv::Point2d(sighting.corners[view][i]);
      sum += miss.dot(miss);
    }
  }
  return std::isfinite(sum) ? std::sqrt(sum / (2.0 * points.size())) : INFINITY;
}

cv::Vec3d board_normal(const RawRig& rig, const Sighting& sighting) {
  const cv::PCA axes(cv::Mat(placed_board(rig.left, sighting), true).reshape(1), cv::noArray(),
                     cv::PCA::DATA_AS_ROW);
  const cv::Vec3d normal = axes.eigenvectors.row(2);
  return normal.dot(cv::Vec3d(axes.mean)) < 0 ? -normal : normal;
}

std::vector<double> row_errors(const RawRig& rig, const Sighting& sighting, cv::Size image) {
  const auto& [left, right] = sighting.corners;
  const auto rectified = rectified_points(rig, {std::vector<cv::Point2d>(left.begin(), left.end()),
                                                std::vector<cv::Point2d>(right.begin(), right.end())});
  const cv::Rect2d picture({}, cv::Size2d(image));
  std::vector<double> errors;
  for (size_t i = 0; i < left.size(); ++i) {
    const cv::Point2d apart = rectified[0][i] - rectified[1][i];
    if (picture.contains(rectified[0][i]) && picture.contains(rectified[1][i]))
      errors.push_back(rig.is_vertical() ? apart.x : apart.y);
  }
  return errors;
}

}  // namespace vergence
