// One test for each thing that can be wrong with a pair.
#pragma once

#include "app/check/grey_view.h"
#include "app/check/input_check.h"
#include "app/check/matches.h"

namespace vergence {

/// "3 to 25".
inline std::string span_text(double from, double to) {
  return std::to_string(std::lround(from)) + " to " + std::to_string(std::lround(to));
}

// From the matches, of which there must be some. `find_identical` needs none.
std::optional<Finding> find_identical(const StereoPair& pair, const PointMatches& features);
std::optional<Finding> find_not_rectified(const PointMatches& features, cv::Size size);
std::optional<Finding> find_vertical_offset(double offset, cv::Size size);
std::optional<Finding> find_swapped(const GreyView& left, const GreyView& right, const PointMatches& scene,
                                    cv::Size size);
std::optional<Finding> find_range_too_small(const PointMatches& scene, cv::Size size, DisparityRange used,
                                            DisparityRange needed);

// From the grey levels.
std::optional<Finding> find_unequal_exposure(const GreyView& left, const GreyView& right,
                                             const PointMatches& scene);
/// For views without any match: if they have the texture for some, they do not belong together.
std::optional<Finding> find_nothing_in_common(const GreyView& left, const GreyView& right);
std::optional<Finding> find_low_texture(const GreyView& left, const GreyView& right);

}  // namespace vergence
