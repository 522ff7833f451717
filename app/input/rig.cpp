#include "app/input/rig.h"

#include "app/check/black_borders.h"
#include "app/source/bayer.h"

namespace vergence {

RawViews develop(const SharedPair& stored, const Corrections& corrections) {
  const SharedPair developed = demosaiced(stored, corrections.bayer);
  RawViews raw{corrections.swap ? *swapped(*developed) : *developed, developed != stored};
  if (!corrections.check) return raw;
  for (HostPicture* view : {&raw.pair.left, &raw.pair.right})
    raw.has_black_border |= mark_black_border(*view);
  return raw;
}

StereoPair Rig::apply_to(const StereoPair& raw) const {
  StereoPair pair = camera.warp ? warped(raw, *camera.warp) : raw;
  camera.describe(pair);
  if (shift == 0) return pair;
  const StereoPair level = along_rows(pair);
  const StereoPair shifted = warped(level, shifting_warp(shift, level.size()));
  return pair.is_vertical ? transposed(shifted) : shifted;
}

Rig examine_rig(const StereoPair& raw, const FrameInfo& info, const InputOptions& options) {
  const Corrections& corrections = options.corrections;
  Rig rig{set_up_camera(raw, info, options), corrections.shift};
  if (!corrections.check) return rig;
  // Rectifying from features leaves the lenses' distortion, which whoever asks for it accepts.
  const Settled settled{
      .order = corrections.order_is_given,
      .rectification = corrections.rectify == Rectify::Off || corrections.rectify == Rectify::Features};
  rig.screening = screen_pair(along_rows(rig.apply_to(raw)), settled);
  if (rig.screening.row_offset != 0 && !corrections.shift_is_given) {
    rig.shift += rig.screening.row_offset;
    rig.screening = screen_pair(along_rows(rig.apply_to(raw)), settled);
  }
  std::optional<PairFault>& fault = rig.screening.fault;
  if (fault && fault->fix == PairFault::Fix::Rectify && !rig.camera.has_rig && !rig.camera.is_vertical)
    fault = find_vertical_rig(raw).value_or(*fault);
  return rig;
}

}  // namespace vergence
