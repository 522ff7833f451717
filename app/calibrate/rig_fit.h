// Fitting two cameras of one lens model to sightings of a board, and the errors of such a fit.
#pragma once

#include <string_view>

#include "app/calibrate/sighting.h"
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

/// Drops more of the model's terms while they make it fold over inside the image. It gives nothing if that
/// does not help, or if the solver fails. It uses at most `most_corners` of each sighting.
std::optional<RigFit> fit_rig(const std::vector<Sighting>& sightings, cv::Size image, LensTerms model,
                              size_t most_corners = SIZE_MAX);

/// The RMS error in both views, in pixels, with the board placed by the left view. It is infinite if the
/// board cannot be placed.
double sighting_error(const RawRig& rig, const Sighting& sighting);

/// The direction in which the board faces, in the left camera's frame and away from it.
cv::Vec3d board_normal(const RawRig& rig, const Sighting& sighting);

/// How far apart the rows of each corner are after rectifying, for those that stay in the picture.
std::vector<double> row_errors(const RawRig& rig, const Sighting& sighting, cv::Size image);

}  // namespace vergence
