#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace vergence {

/// How pixels without a disparity are scored: as KITTI, as Middlebury or as ETH3D does.
enum class Holes { Fill, CountAsBad, Ignore };

inline constexpr std::array<std::string_view, 3> kHolesNames = {"fill", "bad", "ignore"};

inline std::string name_of(Holes holes) {
  return std::string(kHolesNames.at(static_cast<size_t>(holes)));
}

/// Gives each hole the smaller of its two neighbours in the row, or its only one. Empty rows at the top and
/// the bottom copy the nearest row; those in between stay empty.
cv::Mat1f fill_holes(const cv::Mat1f& disparity);

}  // namespace vergence
