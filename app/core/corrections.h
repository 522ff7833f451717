#pragma once

#include <array>
#include <string_view>

namespace vergence {

enum class Rectify {
  Auto,         ///< The calibration is applied, unless the views are rectified already.
  Calibration,  ///< The calibration is applied in any case.
  Features,     ///< The rows are lined up from feature matches, which gives no metres.
  Off,
};

inline constexpr std::array<std::string_view, 4> kRectifyNames = {"auto", "calibration", "features", "off"};

/// What is done to the views before matching, in this order.
struct Corrections {
  bool swap = false;
  Rectify rectify = Rectify::Auto;
  double shift = 0;  ///< The right view moves down by this many rows.

  bool operator==(const Corrections&) const = default;
};

}  // namespace vergence
