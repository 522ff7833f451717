// Which pixels become points of a cloud, and the file that holds them.
#pragma once

#include "app/core/stereo_pair.h"

namespace vergence {

struct CloudFilter {
  /// Whether to drop the pixels that were filled in, and those that fly between two surfaces.
  bool is_clean = false;
  double nearest_m = 0;
  double farthest_m = INFINITY;

  bool operator==(const CloudFilter&) const = default;
};

/// Marks the pixels that have a depth and pass the filter.
cv::Mat1b select_points(const cv::Mat1f& disparity, const cv::Mat1b& outliers, const HostPicture& left,
                        const Geometry& geometry, const CloudFilter& filter);

struct ColoredPoint {
  cv::Vec3f place;
  cv::Vec3b bgr;
};

/// A binary PLY file.
std::string encode_points(const std::vector<ColoredPoint>& points);
/// Encodes the selected pixels as a binary PLY file of coloured points, in metres in the left camera's frame.
std::string encode_cloud(const cv::Mat1f& disparity, const cv::Mat1b& selected, const HostPicture& left,
                         const Geometry& geometry);

}  // namespace vergence
