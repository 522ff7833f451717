#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <algorithm>
#include <memory>
#include <opencv2/core/types.hpp>
#include <span>
#include <string>
#include "app/core/path.h"

namespace vergence {

enum class Rectify {
  Auto,         ///< The calibration is applied, unless the views are rectified already.
  Calibration,  ///< The calibration is applied in any case.
  Features,     ///< The rows are lined up from feature matches, which gives no metres.
  Off,
};

inline constexpr std::array<std::string_view, 4> kRectifyNames = {"auto", "calibration", "features", "off"};

/// The colours of a raw sensor's top left 2×2 pixels.
enum class Bayer {
  Auto,  ///< A mosaic is recognised, and demosaiced to grey.
  Off,
  Rggb,
  Bggr,
  Grbg,
  Gbrg,
};

inline constexpr std::array<std::string_view, 6> kBayerNames = {"auto", "off",  "rggb",
                                                                "bggr", "grbg", "gbrg"};

inline std::string name_of(Rectify rectify) {
  return std::string(kRectifyNames.at(static_cast<size_t>(rectify)));
}

inline std::string name_of(Bayer pattern) {
  return std::string(kBayerNames.at(static_cast<size_t>(pattern)));
}

/// The member of an enumeration that has this name, if any has.
template <class Choice>
std::optional<Choice> choice_named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Choice>(found - names.begin()));
}

struct LengthUnit {
  const char* symbol;
  const char* name;
  double metres;
};

inline constexpr std::array<LengthUnit, 4> kLengthUnits = {{{"m", "Metres", 1},
                                                            {"cm", "Centimetres", 0.01},
                                                            {"mm", "Millimetres", 0.001},
                                                            {"in", "Inches", 0.0254}}};

/// The least and the most that may be typed.
inline constexpr std::array kFocalLimits = {1.0, 1e7};
inline constexpr std::array kBaselineLimits = {1e-6, 1e6};

/// A typed baseline above this is more likely in centimetres or millimetres than in metres.
inline constexpr double kLongestBaselineWithoutUnit = 10;

class Fields;

/// What the user says of the cameras.
struct CameraOptions {
  std::vector<Path> calibration{};  ///< These replace any calibration that lies beside the views.
  std::optional<double> metres_per_unit{};
  std::optional<double> focal_px{};  ///< Together with the baseline, it replaces any calibration.
  std::optional<double> baseline{};  ///< It is in the unit above. Without one, up to 10 is metres.
  std::shared_ptr<const std::vector<Fields>> in_memory{};  ///< A program's calibration, in place of files.
  /// The size of the views that the focal length holds for. Without one, it is that of the first they meet.
  std::optional<cv::Size> typed_for{};

  /// Whether it takes the place of what a parameter file says.
  bool is_given() const { return !calibration.empty() || focal_px || in_memory; }

  bool operator==(const CameraOptions&) const = default;
};

/// What is done to the views before matching.
struct Corrections {
  bool swap = false;
  Rectify rectify = Rectify::Auto;
  double shift = 0;  ///< The right view moves down by this many rows.
  /// The input check corrects a row offset and black borders, and finds the other faults.
  bool check = true;
  bool order_is_given = false;  ///< The user confirms the order, so the check does not question it.
  bool shift_is_given = false;  ///< The user gave the shift, so the check does not add to it.
  bool vertical = false;        ///< The first camera is above the second.
  Bayer bayer = Bayer::Auto;

  bool operator==(const Corrections&) const = default;
};

}  // namespace vergence
