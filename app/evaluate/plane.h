// How good a map is without ground truth: its noise on a flat surface, and what that means in metres.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "app/pipeline/pipeline.h"

namespace vergence {

struct PlaneMetres {
  double distance_m;       ///< The plane's depth in the middle of the region.
  double perpendicular_m;  ///< Its shortest distance from the left camera.
  double rms_m;            ///< How far the points lie from it, along its normal.
  double tilt_deg;         ///< The angle between its normal and the optical axis.
};

struct PlaneReport {
  double disparity_px;                  ///< The plane's disparity in the middle of the region.
  double rms_px;                        ///< How far all valid pixels lie from the plane, the wrong ones too.
  double density;                       ///< The percentage of the region's pixels that are valid.
  double measured;                      ///< The percentage that were matched, and not filled in.
  std::optional<PlaneMetres> metres{};  ///< It needs a camera, and a plane on this side of infinity.
};

/// Fits a plane to a region of the map, in a way that wrong pixels do not move. Throws Error if the region
/// leaves the image, or has too few valid pixels.
PlaneReport measure_plane(const MatchResult& result, cv::Rect region);

/// The report for people, as labels and values with their units.
std::vector<std::pair<std::string, std::string>> plane_figures(const PlaneReport& plane);

/// By how many metres the depth changes when the disparity there changes by `pixels`.
inline double depth_step(const Geometry& camera, double depth, double pixels) {
  return depth * depth * pixels / camera.focal_times_baseline();
}

}  // namespace vergence
