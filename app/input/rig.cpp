#include "app/input/rig.h"

namespace vergence {

StereoPair Rig::apply_to(const StereoPair& raw) const {
  const StereoPair pair = camera.warp ? warped(raw, *camera.warp) : raw;
  return shift != 0 ? warped(pair, shifting_warp(shift, pair.size())) : pair;
}

Rig examine_rig(const StereoPair& raw, const FrameInfo& info, const InputOptions& options) {
  const Corrections& corrections = options.corrections;
  Rig rig{set_up_camera(raw, info, options), corrections.shift};
  if (!corrections.check) return rig;
  // Rectifying from features leaves the lenses' distortion, which whoever asks for it accepts.
  const Settled settled{
      .order = options.order_is_given,
      .rectification = corrections.rectify == Rectify::Off || corrections.rectify == Rectify::Features};
  rig.screening = screen_pair(rig.apply_to(raw), settled);
  if (rig.screening.row_offset != 0 && !options.shift_is_given) {
    rig.shift += rig.screening.row_offset;
    rig.screening = screen_pair(rig.apply_to(raw), settled);
  }
  return rig;
}

}  // namespace vergence
