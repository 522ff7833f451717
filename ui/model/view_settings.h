#pragma once

#include <array>

#include "app/evaluate/holes.h"
#include "app/render/stixel_picture.h"

namespace vergence {

enum class View { Disparity, Outliers, Error, Confidence, Depth, Stixels, Input, Superres, Cloud, Compare };

/// Whether it is shown in the grid of panes, and not on a page of its own.
inline bool is_in_panes(View view) {
  return view < View::Superres;
}

/// Whether it can show the map as it is after an earlier stage.
inline bool can_show_stage(View view) {
  return view == View::Disparity || view == View::Error || view == View::Depth || view == View::Cloud;
}

/// What the matcher has to add for a view.
inline Extras extras_for(View view) {
  return {.confidence = view == View::Confidence, .stixels = view == View::Stixels};
}

struct ViewName {
  View view;
  const char* option;  ///< For --view.
  const char* title;
};

/// In the order of View.
inline constexpr std::array kViewNames = {ViewName{View::Disparity, "disparity", "Disparity"},
                                          ViewName{View::Outliers, "outliers", "Outliers"},
                                          ViewName{View::Error, "error", "Error"},
                                          ViewName{View::Confidence, "confidence", "Confidence"},
                                          ViewName{View::Depth, "depth", "Depth"},
                                          ViewName{View::Stixels, "stixels", "Stixels"},
                                          ViewName{View::Input, "input", "Input"},
                                          ViewName{View::Superres, "superres", "Super-resolution"},
                                          ViewName{View::Cloud, "3d", "3D"},
                                          ViewName{View::Compare, "compare", "Compare"}};

/// How the input view sets the right image against the left.
enum class Comparison { Separate, Anaglyph, Flicker };

inline constexpr std::array kComparisonNames = {"separate", "anaglyph", "flicker"};

struct ViewSettings {
  View view = View::Disparity;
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
