// The pose of the right camera, for lenses that are known already.
#pragma once

#include "app/calibrate/rig_fit.h"

namespace vergence {

struct RelativePose {
  cv::Affine3d right_from_left;
  double error_px;  ///< How far it misses the right view's corners, in the pairs that it rests on.
};

/// Places each board by its left view, and solves one PnP problem for all of the right views. It rests on the
/// three quarters of the pairs that fit best.
RelativePose fit_relative_pose(const Lenses& lenses, const std::vector<BoardObservation>& observations);

}  // namespace vergence
