#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "app/core/path.h"

namespace vergence {

enum class Rectify {
  Auto,         ///< The calibration is applied, unless the views are rectified already.
  Calibration,  ///< The calibration is applied in any case.
  Features,     ///< The rows are lined up from feature matches, which gives no metres.
  Off,
};

inline constexpr std::array<std::string_view, 4> kRectifyNames = {"auto", "calibration", "features", "off"};

/// What the user says of the cameras.
struct CameraOptions {
  std::vector<Path> calibration{};  ///< These replace any calibration that lies beside the views.
  std::optional<double> metres_per_unit{};
  std::optional<double> focal_px{};  ///< Together with the baseline, it replaces any calibration.
  std::optional<double> baseline_m{};

  bool operator==(const CameraOptions&) const = default;
};

/// What is done to the views before matching, in this order.
struct Corrections {
  bool swap = false;
  Rectify rectify = Rectify::Auto;
  double shift = 0;  ///< The right view moves down by this many rows.
  bool check =
      true;  ///< The input check then mends a row offset and black borders, and finds the other faults.

  bool operator==(const Corrections&) const = default;
};

}  // namespace vergence
