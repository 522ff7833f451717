#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace vergence {

enum class ColorMap { Jet, Turbo, Viridis, Grey };

inline constexpr std::array<std::string_view, 4> kColorMapNames = {"jet", "turbo", "viridis", "grey"};

/// The values at the two ends of a colour map.
struct ValueRange {
  float low = 0;
  float high = 1;

  bool operator==(const ValueRange&) const = default;
};

/// The 256 colours as one row of BGR.
cv::Mat3b color_table(ColorMap map);

/// Chooses whole numbers around nearly all the valid values, so that a few strays do not flatten the colours.
ValueRange automatic_range(const cv::Mat1f& values);

/// Invalid values are black.
cv::Mat3b colorize(const cv::Mat1f& values, ColorMap map, ValueRange range);

}  // namespace vergence
