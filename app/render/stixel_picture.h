#pragma once

#include "app/render/pictures.h"

namespace vergence {

struct StixelStyle {
  bool ground = false;
  bool sky = false;
  bool free_space = true;
  float opacity = 0.55F;

  bool operator==(const StixelStyle&) const = default;
};

/// The result's stixels over its left image, with objects coloured by distance. `range` is that of the
/// disparity colours.
cv::Mat3b render_stixels(const MatchResult& result, const StixelStyle& style, ValueRange range);

}  // namespace vergence
