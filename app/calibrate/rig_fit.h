// Fitting two cameras of one lens model to observations of a board, and the errors of such a fit.
#pragma once

#include <opencv2/core/affine.hpp>
#include <string_view>

#include "app/calibrate/observation.h"
#include "app/camera/calibration.h"

namespace vergence {

enum class LensKind {
  Pinhole,   ///< Three radial and two tangential terms.
  Fisheye,   ///< Four terms in the angle from the axis (Kannala and Brandt).
  Rational,  ///< The pinhole's terms, and three more that divide.
};

inline constexpr std::array<std::string_view, 3> kLensKindNames = {"pinhole", "fisheye", "rational"};

inline std::string name_of(LensKind kind) {
  return std::string(kLensKindNames.at(static_cast<size_t>(kind)));
}

struct LensTerms {
  LensKind kind;
  size_t terms_dropped = 0;  ///< This many of its highest radial orders are held at 0.
};

struct RigFit {
  RawRig rig;
  LensTerms model;
  double rms_px;  ///< The distance of the corners from where the fit puts them.
};

using Lenses = std::array<Lens, 2>;

/// Fits each camera by itself, with the model that suits it best. No fault in how the views are paired can
/// spoil these lenses, so they are the start of a joint fit and the evidence against it.
std::optional<Lenses> fit_lenses(const std::vector<BoardObservation>& observations, cv::Size image);

/// Fits both cameras and their relative pose, starting from the camera matrices of `start`. It drops more of
/// the model's terms while they make it fold over inside the image. It gives nothing if that does not help,
/// or if the solver fails. It uses at most `most_corners` of each observation.
std::optional<RigFit> fit_rig(const std::vector<BoardObservation>& observations, cv::Size image,
                              const Lenses& start, LensTerms model, size_t most_corners = SIZE_MAX);

/// Where the rays of these pixels meet the plane z = 1.
std::vector<cv::Point2d> normalised_points(const Lens& lens, const std::vector<cv::Point2f>& pixels);

/// The board's corners in the frame of the left (0) or the right camera (1), from that view alone.
std::vector<cv::Point3d> placed_board(const Lens& lens, const BoardObservation& observation, size_t view);

/// The RMS error in one view, in pixels, with the board placed by that view.
double reprojection_error(const Lens& lens, const BoardObservation& observation, size_t view);

/// The RMS error in both views, in pixels, with the board placed by the left view. It is infinite if the
/// board cannot be placed.
double reprojection_error(const RawRig& rig, const BoardObservation& observation);

/// The direction in which a placed board faces, away from the camera.
cv::Vec3d board_normal(const std::vector<cv::Point3d>& corners);

/// How far apart the rows of each corner are after rectifying, for those that stay in the picture.
std::vector<double> epipolar_errors(const RawRig& rig, const BoardObservation& observation, cv::Size image);

}  // namespace vergence
