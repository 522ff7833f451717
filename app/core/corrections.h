#pragma once

#include <array>
#include <string_view>

namespace vergence {

enum class Rectify {
  Auto,         ///< With the calibration, unless the rows line up better without.
  Calibration,  ///< With the calibration, whatever the rows say.
  Features,     ///< From feature matches, which gives no metres.
  Off,
};

inline constexpr std::array<std::string_view, 4> kRectifyNames = {"auto", "calibration", "features", "off"};

/// What is done to the views before matching, in this order.
struct Corrections {
  bool swap = false;
  Rectify rectify = Rectify::Auto;
  double shift = 0;  ///< Rows by which the right view moves down.

  bool operator==(const Corrections&) const = default;
};

}  // namespace vergence
