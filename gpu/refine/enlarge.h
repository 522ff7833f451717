// Brings maps from a working size and area back to those of the input.
#pragma once

#include "gpu/prepare/shrink.h"
#include "gpu/refine/maps.h"

namespace vergence {

/// The confidence and the margin may be empty.
struct MapSet {
  DisparityMap disparity;
  OutlierMap classes;
  Image<float> confidence;
  Image<float> margin;

  size_t bytes() const { return disparity.bytes() + classes.bytes() + confidence.bytes() + margin.bytes(); }
};

struct MapSetView {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<const float> confidence;
  ImageView<const float> margin;
};

/// The large views, and the small left one that was made from an area of them.
struct EnlargingGuide {
  const Picture& left;
  const Picture& right;
  const Picture& small_left;
  PixelArea area;
  int factor;
};

/// Gives maps of the area's size. Surfaces are interpolated. At an outline, each pixel joins the side whose
/// colour it has, and with whose disparity it matches.
MapSet enlarge_maps(Device& device, const MapSetView& small, const EnlargingGuide& guide);

/// Where the margin is over a pixel, takes the disparity of `detail` if it lies well within the margin.
MapSet take_detail(Device& device, const MapSetView& maps, const DisparityMap& detail);

struct Placement {
  int width;  ///< This is the input's size.
  int height;
  PixelArea matched;  ///< Where the maps lie in the input.
  PixelArea wanted;
  ImageView<const uint8_t> ignored;  ///< It has the input's size, or is null.
  float lowest;                      ///< The disparities that are kept.
  float highest;
  /// A small map of the matched area over a wider range, which finds what was too near to be matched. It may
  /// be null.
  ImageView<const float> coarse;
  int coarse_factor;
};

/// Gives maps of the input's size, in which all that is not wanted is invalid and has no evidence.
MapSet place_maps(Device& device, const MapSetView& maps, const Placement& placement);

}  // namespace vergence
