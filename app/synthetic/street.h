// A street seen from a moving stereo camera, with exact truth. The world has x to the right, y up from
// the road and z along it, in metres.
#pragma once

#include <opencv2/core/mat.hpp>

#include "app/core/geometry.h"
#include "app/io/files.h"

namespace vergence {

/// Stands upright on the road.
struct StreetBox {
  float x;  ///< Of its left side.
  float z;  ///< Of its front.
  float width;
  float height;
  float length;
  cv::Vec3f bgr;  ///< From 0 to 1.
  bool is_house = false;
};

inline constexpr float kStreetCameraHeight = 1.5F;
inline constexpr float kStreetMetresPerFrame = 0.5F;
inline constexpr double kStreetFramesPerSecond = 10;

/// The left camera is at x = 0 and z = 0, and looks straight ahead.
Geometry street_geometry(cv::Size size);

/// The houses and obstacles, relative to the camera at that frame.
std::vector<StreetBox> street_boxes(int frame);

struct StreetFrame {
  cv::Mat3b left;
  cv::Mat3b right;
  cv::Mat1f disparity;  ///< +infinity in the sky.
  cv::Mat1b mask;       ///< 255 seen by both cameras, 128 occluded, 0 sky.
};

/// The frame's number moves the road under the boxes, and seeds the sensor's noise.
StreetFrame render_street(cv::Size size, const std::vector<StreetBox>& boxes, int frame = 0);

/// Writes left/, right/, truth/, calib.txt, and times.txt and poses.txt as KITTI has them.
void write_street(const Path& folder, cv::Size size, int frames);

}  // namespace vergence
