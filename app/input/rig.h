#pragma once

#include "app/check/screening.h"
#include "app/input/camera_setup.h"

namespace vergence {

/// A frame's views, demosaiced and in the right order, with any black border marked.
struct RawViews {
  StereoPair pair;
  bool was_mosaic = false;
  bool has_black_border = false;
};

RawViews develop(const SharedPair& stored, const Corrections& corrections);

/// What holds for every frame of one rig: how its views are corrected, and what is wrong with them.
struct Rig {
  CameraSetup camera;
  double shift = 0;  ///< This is the shift that was given, plus the offset that the check found.
  Screening screening{};

  /// The pair as it is to be matched.
  StereoPair apply_to(const StereoPair& raw) const;
};

/// Sets up the camera, and runs the input check unless it is turned off. `raw` has its views in the right
/// order.
Rig examine_rig(const StereoPair& raw, const FrameInfo& info, const InputOptions& options);

}  // namespace vergence
