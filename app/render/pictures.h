// Results as plain BGR images, the same for the window and for exports.
#pragma once

#include <optional>

#include "app/camera/cloud_file.h"
#include "app/pipeline/pipeline.h"
#include "app/render/color_map.h"

namespace vergence {

struct DisparityStyle {
  ColorMap map = ColorMap::Jet;
  std::optional<ValueRange> locked_range;
  float opacity = 1;  ///< Below 1, the left image shows through.

  ValueRange range_for(const cv::Mat1f& disparity) const {
    return locked_range ? *locked_range : automatic_range(disparity);
  }
  bool operator==(const DisparityStyle&) const = default;
};

enum class CloudColoring { Image, Depth, Height, Confidence };

inline constexpr std::array<std::string_view, 4> kCloudColoringNames = {"image", "depth", "height",
                                                                        "confidence"};

/// How the window shows a point cloud. Only the filter also counts for the cloud's file.
struct CloudStyle {
  CloudFilter filter{.is_clean = true};
  CloudColoring coloring = CloudColoring::Image;
  float point_size = 1;
  bool has_grid = true;
  bool shows_drive = false;  ///< A sequence's frames are fused as they play.

  bool operator==(const CloudStyle&) const = default;
};

cv::Mat3b render_disparity(const MatchResult& result, const DisparityStyle& style);

struct OutlierClass {
  uint8_t value;
  std::string_view name;
  cv::Vec3b color;
};

const std::array<OutlierClass, 4>& outlier_classes();
const OutlierClass& outlier_class(uint8_t value);

/// The share of the map's pixels in that class, in percent. With a mask, only of those where it is set.
double class_share(const cv::Mat1b& outliers, uint8_t value, const cv::Mat1b& valid = {});

/// Outliers in their class's colour, on the dimmed left image. Black where there is no image.
cv::Mat3b render_outliers(const MatchResult& result);

}  // namespace vergence
