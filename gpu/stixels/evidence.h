// How much each pixel of a disparity map is worth. A matcher fills plain and hidden areas with guesses, and
// stixels that took those for measurements would put the sky 20 m away.
#pragma once

#include "gpu/stixels/ground.h"

namespace vergence {

/// Stands in a map of worth for a pixel that shows the sky, whatever its disparity is.
inline constexpr float kOpenSky = -1;

struct EvidenceSettings {
  float plain_contrast = 0.06F;  ///< An area is plain if its greys differ by less than this share.
  float guess_worth = 0.3F;
};

struct Evidence {
  const Picture& grey;  ///< Of the left view. It is empty if there is only a map.
  const OutlierMap& classes;
  const Image<float>& confidence;  ///< It takes the place of the classes, unless it is empty.
};

/// Gives 1 for a measurement, down to `guess_worth` for a guess, and kOpenSky for a plain area above the
/// horizon that is open to the top of the image. Without a ground there is no horizon, and so no such sky.
Image<float> weigh_evidence(Device& device, const Evidence& evidence, const StixelCamera& camera,
                            const std::optional<GroundPlane>& ground, const EvidenceSettings& settings);

}  // namespace vergence
