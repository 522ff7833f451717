#pragma once

#include "app/render/pictures.h"

namespace vergence {

struct StixelStyle {
  bool ground = false;
  bool sky = false;
  bool free_space = true;
  float opacity = 0.55F;
  bool objects = true;  ///< They are drawn if the result has them.

  bool operator==(const StixelStyle&) const = default;
};

inline constexpr ColorMap kStixelColorMap = ColorMap::Turbo;

/// Gives each stixel a colour. Objects have the colour of their distance, on the depth picture's logarithmic
/// scale, or of their disparity without calibration. `range` is that of the disparity colours.
std::vector<cv::Vec3b> stixel_colors(const MatchResult& result, ValueRange range);

/// The result's stixels over its left image.
cv::Mat3b render_stixels(const MatchResult& result, const StixelStyle& style, ValueRange range);

}  // namespace vergence
