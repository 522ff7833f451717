// One test for each thing that can be wrong with a pair.
#pragma once

#include <fmt/format.h>

#include "app/check/grey_view.h"
#include "app/check/input_check.h"
#include "app/check/matches.h"

namespace vergence {

/// A span as it appears in messages, such as "3 to 25".
inline std::string span_text(double from, double to) {
  return fmt::format("{} to {}", std::lround(from), std::lround(to));
}

/// Rows may be this many pixels apart before it is a fault. A large picture is seldom sharp, or calibrated,
/// to the pixel.
double allowed_row_offset(cv::Size size);

/// The width of the middle 60 % of the row offsets. It may be kAllowedSpread times the allowed offset.
double row_spread(const PointMatches& matches);
inline constexpr double kAllowedSpread = 2.4;

// These judge the matches. All but `find_identical` need at least one.
std::optional<PairFault> find_identical(const StereoPair& pair, const PointMatches& features);
std::optional<PairFault> find_not_rectified(const PointMatches& features, cv::Size size);
std::optional<PairFault> find_vertical_offset(double offset, cv::Size size);
std::optional<PairFault> find_swapped(const GreyView& left, const GreyView& right, const PointMatches& scene,
                                      cv::Size size);
std::optional<PairFault> find_range_too_small(const PointMatches& scene, cv::Size size, DisparityRange used,
                                              DisparityRange needed);

// These judge the grey levels.
std::optional<PairFault> find_unequal_exposure(const GreyView& left, const GreyView& right,
                                               const PointMatches& scene);
/// Views that have texture but no match at all do not belong together.
std::optional<PairFault> find_nothing_in_common(const GreyView& left, const GreyView& right);
std::optional<PairFault> find_low_texture(const GreyView& left, const GreyView& right);

}  // namespace vergence
