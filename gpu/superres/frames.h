// A clip's frames on the device: their values, where their pixels lie in the reference, and how well they
// fit.
#pragma once

#include <array>
#include <vector>

#include "gpu/superres/dense_flow.h"
#include "gpu/superres/samples.h"

namespace vergence {

/// A frame's motion, as a flow or else as a homography.
struct FrameWarp {
  ImageView<const PixelFlow> flow{};
  std::array<float, 9> homography{1, 0, 0, 0, 1, 0, 0, 0, 1};
};

/// Gives `gain` × value + `offset` for a part of a frame, in one channel of luma or in three.
Image<float> frame_values(Device& device, const Picture& frame, PixelArea part, int channels, float gain,
                          float offset = 0);

/// Gives the x and y at which each pixel of a part lies in the reference, counted from that origin.
Image<float> frame_positions(Device& device, const FrameWarp& warp, PixelArea part, int origin_x,
                             int origin_y);

/// Square patches of the reference, laid side by side so that one solve rebuilds them all.
struct Mosaic {
  static constexpr int kSide = 24;
  static constexpr int kMostPatches = 9;

  int count = 0;
  std::array<int, kMostPatches> lefts{};
  std::array<int, kMostPatches> tops{};
};

/// What a frame shows of each patch, as luma with `gain` and `offset`, and where that lies in the mosaic.
Observation observe_mosaic(Device& device, const Picture& frame, const FrameWarp& warp, const Mosaic& mosaic,
                           float gain, float offset);

/// A grey frame from 0 to 1, prepared for measuring motion.
struct GreyFrame {
  Image<float> values;
  FlowPyramid pyramid;
};

/// Means over a cell of 8×8 pixels, in 8-bit levels. All are NaN if the cell leaves the reference.
struct CellMatch {
  float difference;  ///< The reference, less the frame.
  float squared_difference;
  /// The products of the frame's and the reference's detail, with themselves and with each other.
  float own_detail;
  float other_detail;
  float shared_detail;
};

/// Compares a frame with the reference in up to 32×24 cells, whose places depend only on the frame's size.
std::vector<CellMatch> match_cells(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                                   const FrameWarp& warp);

/// Where those cells lie in a frame of that size, in the same order.
std::vector<PixelArea> match_cell_areas(int width, int height);

/// Gives a part of an image from 0 to 1, with its channels side by side and blue first.
Image<float> interleave_part(Device& device, const Image<float>& image, PixelArea part, int channels);

}  // namespace vergence
