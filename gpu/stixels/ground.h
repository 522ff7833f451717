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
};

struct GroundPose {
  double height;  ///< Of the camera, in metres.
  double pitch;   ///< In degrees; positive when the camera looks down.
  double roll;    ///< In degrees; positive when the ground is nearer on the right.
};

GroundPose pose_of(const GroundPlane& plane, const StixelCamera& camera);
GroundPlane plane_of(const GroundPose& pose, const StixelCamera& camera);

/// Seeded RANSAC over the consistent pixels below the principal point, then Tukey-weighted refits. Empty if
/// no plane 0.2 to 5 m below the camera, within 15° of pitch and 10° of roll, holds a tenth of them.
std::optional<GroundPlane> fit_ground(Device& device, const DisparityMap& disparity,
                                      const OutlierMap& classes, const StixelCamera& camera);

}  // namespace vergence
