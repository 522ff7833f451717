#include "app/calibrate/rig_fit.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <opencv2/calib3d.hpp>

#include "app/camera/lens.h"
#include "app/camera/rectify.h"
#include "app/core/quantile.h"

namespace vergence {
namespace {

const cv::TermCriteria kUntilSettled(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 20, 1e-6);
constexpr int kPinholeFlags = cv::CALIB_USE_LU | cv::CALIB_USE_INTRINSIC_GUESS;
constexpr int kFisheyeFlags = int{cv::fisheye::CALIB_USE_INTRINSIC_GUESS} |
                              cv::fisheye::CALIB_RECOMPUTE_EXTRINSIC | cv::fisheye::CALIB_FIX_SKEW;

/// Observations as OpenCV's solvers take them.
struct SolverPoints {
  std::vector<std::vector<cv::Point3f>> on_board;
  std::array<std::vector<std::vector<cv::Point2f>>, 2> corners;
};

/// Keeps at most `most` corners of each observation. They are drawn at random, since a stride could follow a
/// line.
SolverPoints solver_points(const std::vector<BoardObservation>& observations, size_t most, LensKind kind) {
  // OpenCV's fisheye solver needs the same number of corners in every pair.
  for (const BoardObservation& observation : observations) {
    if (kind == LensKind::Fisheye) most = std::min(most, observation.on_board.size());
  }
  SolverPoints points;
  cv::RNG random;
  for (const BoardObservation& observation : observations) {
    std::vector<int> chosen(observation.on_board.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    cv::randShuffle(chosen, 1, &random);
    chosen.resize(std::min(most, chosen.size()));
    const auto pick = [&chosen](const auto& all, auto& kept) {
      for (const int index : chosen) kept.push_back(all[index]);
    };
    pick(observation.on_board, points.on_board.emplace_back());
    for (size_t view = 0; view < 2; ++view)
      pick(observation.corners[view], points.corners[view].emplace_back());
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

SolvedRig solve_pinholes(const SolverPoints& points, cv::Size image, const Lenses& start, int flags) {
  SolvedRig rig;
  for (size_t view = 0; view < 2; ++view) {
    rig.matrix[view] = cv::Mat(start[view].matrix, true);
    cv::calibrateCamera(points.on_board, points.corners[view], image, rig.matrix[view], rig.terms[view],
                        cv::noArray(), cv::noArray(), kPinholeFlags | flags, kUntilSettled);
  }
  rig.rms =
      cv::stereoCalibrate(points.on_board, points.corners[0], points.corners[1], rig.matrix[0], rig.terms[0],
                          rig.matrix[1], rig.terms[1], image, rig.rotation, rig.translation, cv::noArray(),
                          cv::noArray(), kPinholeFlags | flags, kUntilSettled);
  return rig;
}

/// This solver takes undamped steps, and throws if they lead it astray. So it gets several focal lengths to
/// start from.
SolvedRig solve_fisheyes(const SolverPoints& points, cv::Size image, const Lenses& start, int flags) {
  for (const double factor : {1.0, 0.8, 1.25, 0.6}) {
    SolvedRig rig;
    for (size_t view = 0; view < 2; ++view) {
      rig.matrix[view] = cv::Mat(start[view].matrix * cv::Matx33d::diag({factor, factor, 1}), true);
      rig.terms[view] = cv::Mat1d::zeros(1, 4);
    }
    try {
      rig.rms = cv::fisheye::stereoCalibrate(
          points.on_board, points.corners[0], points.corners[1], rig.matrix[0], rig.terms[0], rig.matrix[1],
          rig.terms[1], image, rig.rotation, rig.translation, kFisheyeFlags | flags, kUntilSettled);
    } catch (const cv::Exception&) {
      continue;
    }
    if (std::isfinite(rig.rms)) return rig;
  }
  return {};
}

std::optional<RigFit> fit_cameras(const SolverPoints& points, cv::Size image, const Lenses& start,
                                  LensTerms model) {
  const int fixed = ever_fewer_terms(model.kind)[model.terms_dropped];
  const bool is_fisheye = model.kind == LensKind::Fisheye;
  const bool is_rational = model.kind == LensKind::Rational;
  const SolvedRig rig =
      is_fisheye ? solve_fisheyes(points, image, start, fixed)
                 : solve_pinholes(points, image, start, fixed | (is_rational ? cv::CALIB_RATIONAL_MODEL : 0));
  if (!std::isfinite(rig.rms)) return std::nullopt;
  const auto lens = [&](size_t view) {
    std::vector<double> distortion = rig.terms[view].reshape(1, 1);
    distortion.resize(is_fisheye ? 4 : is_rational ? 8 : 5);
    return Lens{rig.matrix[view], distortion, is_fisheye};
  };
  return RigFit{{lens(0), lens(1), rig.rotation, rig.translation}, model, rig.rms};
}

/// A lens model, and a focal length to start it from, as a share of the image's longer side. With 0, OpenCV
/// takes one from the boards' homographies, which suits long lenses and is far off for wide ones.
struct LensStart {
  LensKind kind;
  double focal_share;
};

std::optional<Lens> solve_lens(const std::vector<BoardObservation>& observations, cv::Size image, size_t view,
                               LensStart start) {
  constexpr size_t kMostCorners = 40;
  const SolverPoints points = solver_points(observations, kMostCorners, start.kind);
  const double focal = start.focal_share * std::max(image.width, image.height);
  cv::Mat matrix(cv::Matx33d(focal, 0, (image.width - 1) / 2.0, 0, focal, (image.height - 1) / 2.0, 0, 0, 1));
  cv::Mat terms;
  try {
    if (start.kind == LensKind::Fisheye) {
      terms = cv::Mat1d::zeros(4, 1);
      cv::fisheye::calibrate(points.on_board, points.corners[view], image, matrix, terms, cv::noArray(),
                             cv::noArray(), kFisheyeFlags | cv::fisheye::CALIB_FIX_K4, kUntilSettled);
    } else {
      cv::calibrateCamera(points.on_board, points.corners[view], image, matrix, terms, cv::noArray(),
                          cv::noArray(), focal > 0 ? kPinholeFlags : cv::CALIB_USE_LU, kUntilSettled);
    }
  } catch (const cv::Exception&) {
    return std::nullopt;
  }
  if (!cv::checkRange(matrix) || !cv::checkRange(terms)) return std::nullopt;
  return Lens{matrix, terms.reshape(1, 1), start.kind == LensKind::Fisheye};
}

std::vector<double> errors_of_lens(const Lens& lens, const std::vector<BoardObservation>& observations,
                                   size_t view) {
  std::vector<double> errors(observations.size());
  std::ranges::transform(observations, errors.begin(),
                         [&](const BoardObservation& one) { return reprojection_error(lens, one, view); });
  return errors;
}

/// Every solver has starts from which it ends in a false minimum, so several are tried.
std::optional<Lens> best_lens(const std::vector<BoardObservation>& observations, cv::Size image,
                              size_t view) {
  static constexpr std::array kStarts = {LensStart{LensKind::Pinhole, 0}, LensStart{LensKind::Pinhole, 0.5},
                                         LensStart{LensKind::Fisheye, 0.5},
                                         LensStart{LensKind::Fisheye, 0.28}};
  std::array<std::optional<Lens>, kStarts.size()> lenses;
  std::array<double, kStarts.size()> errors{};
  tbb::parallel_for(size_t{0}, kStarts.size(), [&](size_t i) {
    const std::optional<Lens>& lens = lenses[i] = solve_lens(observations, image, view, kStarts[i]);
    errors[i] = lens ? quantile(errors_of_lens(*lens, observations, view), 0.75) : INFINITY;
  });
  const auto* best = std::ranges::min_element(errors);
  return std::isfinite(*best) ? lenses[best - errors.begin()] : std::nullopt;
}

/// Misplaced corners bend the lens, so it is fitted again without the boards that stand out.
std::optional<Lens> robust_lens(const std::vector<BoardObservation>& observations, cv::Size image,
                                size_t view) {
  std::optional<Lens> lens = best_lens(observations, image, view);
  if (!lens) return lens;
  const std::vector<double> errors = errors_of_lens(*lens, observations, view);
  const double limit = std::max(0.5, 3 * quantile(errors, 0.5));
  std::vector<BoardObservation> inliers;
  for (size_t i = 0; i < errors.size(); ++i) {
    if (errors[i] <= limit) inliers.push_back(observations[i]);
  }
  if (inliers.size() == observations.size()) return lens;
  const std::optional<Lens> refitted = best_lens(inliers, image, view);
  return refitted ? refitted : lens;
}

double rms_distance(const std::vector<cv::Point2d>& projected, const std::vector<cv::Point2f>& pixels) {
  double sum = 0;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const cv::Point2d miss = projected[i] - cv::Point2d(pixels[i]);
    sum += miss.dot(miss);
  }
  return std::isfinite(sum) ? std::sqrt(sum / pixels.size()) : INFINITY;
}

}  // namespace

std::optional<Lenses> fit_lenses(const std::vector<BoardObservation>& observations, cv::Size image) {
  const std::optional<Lens> left = robust_lens(observations, image, 0);
  const std::optional<Lens> right = robust_lens(observations, image, 1);
  return left && right ? std::optional(Lenses{*left, *right}) : std::nullopt;
}

std::optional<RigFit> fit_rig(const std::vector<BoardObservation>& observations, cv::Size image,
                              const Lenses& start, LensTerms model, size_t most_corners) {
  const SolverPoints points = solver_points(observations, most_corners, model.kind);
  try {
    for (; model.terms_dropped < ever_fewer_terms(model.kind).size(); ++model.terms_dropped) {
      std::optional<RigFit> fit = fit_cameras(points, image, start, model);
      if (fit && !folds_inside(fit->rig.left, image) && !folds_inside(fit->rig.right, image)) return fit;
    }
  } catch (const cv::Exception&) {
    return std::nullopt;  // Poses that are all alike leave the solver without a start.
  }
  return std::nullopt;
}

std::vector<cv::Point2d> normalised_points(const Lens& lens, const std::vector<cv::Point2f>& pixels) {
  return undistorted_points(lens, {cv::Matx33d::eye(), cv::Matx33d::eye()}, {pixels.begin(), pixels.end()});
}

std::vector<cv::Point3d> placed_board(const Lens& lens, const BoardObservation& observation, size_t view) {
  cv::Vec3d rotation;
  cv::Vec3d translation;
  cv::solvePnP(observation.on_board, normalised_points(lens, observation.corners[view]), cv::Matx33d::eye(),
               cv::noArray(), rotation, translation);
  const cv::Affine3d camera_from_board(rotation, translation);
  std::vector<cv::Point3d> points;
  points.reserve(observation.on_board.size());
  for (const cv::Point3f corner : observation.on_board)
    points.push_back(camera_from_board * cv::Point3d(corner));
  return points;
}

double reprojection_error(const Lens& lens, const BoardObservation& observation, size_t view) {
  return rms_distance(projected_points(lens, {}, placed_board(lens, observation, view)),
                      observation.corners[view]);
}

double reprojection_error(const RawRig& rig, const BoardObservation& observation) {
  const std::vector<cv::Point3d> points = placed_board(rig.left, observation, 0);
  const double left = rms_distance(projected_points(rig.left, {}, points), observation.corners[0]);
  const double right = rms_distance(projected_points(rig.right, {rig.rotation, rig.translation}, points),
                                    observation.corners[1]);
  return std::sqrt((left * left + right * right) / 2);
}

cv::Vec3d board_normal(const std::vector<cv::Point3d>& corners) {
  const cv::PCA axes(cv::Mat(corners, true).reshape(1, static_cast<int>(corners.size())), cv::noArray(),
                     cv::PCA::DATA_AS_ROW);
  const cv::Vec3d normal = axes.eigenvectors.row(2);
  return normal.dot(cv::Vec3d(axes.mean)) < 0 ? -normal : normal;
}

std::vector<double> epipolar_errors(const RawRig& rig, const BoardObservation& observation, cv::Size image) {
  const auto& [left, right] = observation.corners;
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
