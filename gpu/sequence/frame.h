// What the steps that compare frames need of each.
#pragma once

#include "gpu/refine/maps.h"
#include "gpu/superres/flow.h"

namespace vergence {

/// A point as a rectified pair sees it.
struct StereoPoint {
  float x;
  float y;
  float disparity;
};

/// A rigid motion is a homography of (column, row, disparity, 1), so even a point at infinity has an image.
struct StereoHomography {
  float m[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

  /// An invalid point, or one that ends up behind the camera, lies in no image.
  VERGENCE_HD StereoPoint operator()(StereoPoint p) const {
    const auto row = [&](int i) { return m[i][0] * p.x + m[i][1] * p.y + m[i][2] * p.disparity + m[i][3]; };
    const float depth_ratio = row(3);
    const float scale = depth_ratio > 0.05F ? 1 / depth_ratio : NAN;
    return {row(0) * scale, row(1) * scale, row(2) * scale};
  }
};

/// A level of a FlowPyramid, in the coordinates of the picture within its border.
struct GreyLevel {
  const float* origin = nullptr;
  int stride = 0;
  int width = 0;
  int height = 0;

  static GreyLevel of(const Image<float>& level) {
    return {level.view().row(kFlowBorder) + kFlowBorder, level.width(), level.width() - 2 * kFlowBorder,
            level.height() - 2 * kFlowBorder};
  }
  VERGENCE_HD const float* row(int y) const { return origin + y * stride; }
  VERGENCE_HD bool contains(float x, float y) const {
    return x > -0.5F && y > -0.5F && x < static_cast<float>(width) - 0.5F &&
           y < static_cast<float>(height) - 0.5F;
  }
  /// The place may lie in the border, but not in its outermost pixel.
  VERGENCE_HD float bilinear(float x, float y) const {
    const int column = static_cast<int>(x + kFlowBorder) - kFlowBorder;
    const int line = static_cast<int>(y + kFlowBorder) - kFlowBorder;
    const float right = x - static_cast<float>(column);
    const float* upper = row(line) + column;
    const float above = upper[0] + right * (upper[1] - upper[0]);
    const float below = upper[stride] + right * (upper[stride + 1] - upper[stride]);
    return above + (y - static_cast<float>(line)) * (below - above);
  }
};

/// The pixel that holds a place which a GreyLevel contains.
VERGENCE_HD inline int nearest_pixel(float place) {
  return static_cast<int>(place + 0.5F);  // NOLINT(bugprone-incorrect-roundings): the sum is positive.
}

struct FrameView {
  GreyLevel grey;
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
};

/// The left view, and the maps as the matcher gave them.
struct SequenceFrame {
  FlowPyramid pyramid;
  DisparityMap disparity;
  OutlierMap classes;

  FrameView view() const { return {GreyLevel::of(pyramid.front()), disparity.view(), classes.view()}; }
};

/// The pyramid of a picture's luma.
FlowPyramid make_luma_pyramid(Device& device, const Picture& picture);

}  // namespace vergence
