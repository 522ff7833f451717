// The window remembers the camera that the user gave for a folder's pairs, so that it is given only once.
#pragma once

#include "ui/model/opening.h"

namespace vergence {

struct KnownRig {
  Path folder;  ///< It holds the left views. For live cameras it is their address, without any password.
  cv::Size size;
  CameraOptions camera;
};

std::vector<KnownRig> remembered_rigs();

/// Remembers the frame's camera for its folder and size. A frame with no given camera has it forgotten.
void remember_rig(const OpenFrame& frame);

/// Does what open_leniently does. If the request gives no camera, it takes that of a known rig which fits.
OpenedInput open_with_known_rig(const SharedSource& source, OpenRequest request, RangePolicy policy,
                                const std::vector<KnownRig>& rigs);

}  // namespace vergence
