// The road as a plane in disparity space. Real roads are rolled, so one line in the v-disparity
// histogram would miss them by several pixels at the sides.
#pragma once

#include <optional>

#include "gpu/refine/maps.h"

namespace vergence {

struct StixelCamera {
  float focal = 1;     ///< In pixels.
  float baseline = 1;  ///< In metres.
  float cx = 0;
  float cy = 0;
  float doffs = 0;  ///< Added to a disparity, this makes it 0 at infinity.
};

/// disparity + doffs = a·(row − cy) + b·(column − cx) + c.
struct GroundPlane {
  float a = 0;
  float b = 0;
  float c = 0;

  /// For a pixel relative to the principal point.
  VERGENCE_HD float at(float column, float row) const { return a * row + b * column + c; }

  /// A camera that looks down is nearer to the top of an upright surface than to its foot. This plane gives
  /// such a surface's disparity as a share of that at the principal point. It is 0 straight below the camera.
  GroundPlane upright(float focal) const {
    const float lean = a > 0 ? c / (focal * focal * (a * a + b * b)) : 0;
    return {-lean * a, -lean * b, 1};
  }
};

struct GroundPose {
  double height;  ///< Of the camera, in metres.
  double pitch;   ///< In degrees; positive when the camera looks down.
  double roll;    ///< In degrees; positive when the ground is nearer on the right.
};

GroundPose pose_of(const GroundPlane& plane, const StixelCamera& camera);
GroundPlane plane_of(const GroundPose& pose, const StixelCamera& camera);

/// How far ahead of the camera a point lies, along the ground. Its pixel is relative to the principal point,
/// and its disparity includes doffs.
double distance_along(const GroundPlane& plane, const StixelCamera& camera, float column, float row,
                      float disparity);

/// Seeded RANSAC over the consistent pixels that slope as a floor does, then Tukey-weighted refits. Empty if
/// no plane with a pitch of −20° to 65°, and within 20° of level from side to side, holds enough of them.
std::optional<GroundPlane> fit_ground(Device& device, const DisparityMap& disparity,
                                      const OutlierMap& classes, const StixelCamera& camera);

}  // namespace vergence
