#pragma once

#include <array>

#include "app/evaluate/holes.h"
#include "app/render/stixel_picture.h"
#include "ui/model/view.h"

namespace vergence {

/// How the input view sets the right image against the left.
enum class Comparison { Separate, Anaglyph, Flicker };

inline constexpr std::array kComparisonNames = {"separate", "anaglyph", "flicker"};

struct ViewSettings {
  const View* view = &kDisparityView;
  int pane_count = 2;  ///< 1, 2 or 4.
  DisparityStyle style;
  StixelStyle stixels{};
  Holes holes = Holes::Fill;
  Comparison comparison = Comparison::Separate;
  bool row_guides = false;  ///< In the input view.
  std::string stage{};      ///< The one after which the map is shown; empty for the final map.

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace vergence
