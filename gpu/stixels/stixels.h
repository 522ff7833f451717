// The multi-layer stixel world of Pfeiffer and Franke (2011).
#pragma once

#include "gpu/stixels/evidence.h"

namespace vergence {

inline constexpr int kMaxStixelWidth = 64;

enum class StixelClass : uint8_t { Ground, Object, Sky };

struct StixelSettings {
  int width = 5;
  int margin = 0;       ///< Columns left out on the left.
  bool median = false;  ///< Of a row's valid disparities, or else their mean.

  float object_sigma = 1;
  float ground_sigma = 2;
  float sky_sigma = 0.1F;
  float outlier_rate = 0.15F;
  float sky_outlier_rate = 0.4F;
  float thickness = 0;     ///< Of objects, in metres.
  float height_sigma = 0;  ///< Of the camera, in metres.
  float pitch_sigma = 0;   ///< In degrees.
  float ground_invalid = 0.25F;
  float object_invalid = 0.2F;
  float sky_invalid = 0.4F;
  float data_weight = 0.15F;

  float epsilon = 3;
  float depth_gap = 10.2F;  ///< In metres.
  float p_ground = 0.3F;
  float p_order = 0.2F;
  float p_float = 0.1F;
  float p_sunk = 0.04F;
  int base_reach = 30;        ///< Rows by which an object's base may move to meet the ground.
  float blind_height = 0.2F;  ///< In metres. Free space ends where an object this tall could hide; 0 is off.
};

/// Rows count from the bottom, both ends included.
struct Segment {
  uint16_t first;
  uint16_t last;
  StixelClass kind;
  float disparity;   ///< Plus doffs. An object's in its middle, the ground's at `first`, and 0 for sky.
  float height = 0;  ///< An object's, from its lower end to its upper one, in metres.
};

struct StixelColumns {
  Image<Segment> segments;  ///< A row for each column, from the top down; only the first `counts` are set.
  Buffer<int> counts;
  Buffer<float> costs;  ///< What each column's segments cost, before any base moved.

  size_t bytes() const { return segments.bytes() + counts.bytes() + costs.bytes(); }
};

/// The number of stixel columns; the last may be narrower.
inline int stixel_column_count(int image_width, const StixelSettings& settings) {
  return divide_up(image_width - std::min(settings.margin, image_width - 1), settings.width);
}

/// `range` is what the map's disparities plus doffs stay below. Without a ground there are only objects and
/// sky. `worth` comes from weigh_evidence.
StixelColumns segment_columns(Device& device, const DisparityMap& disparity, const Image<float>& worth,
                              int range, const StixelCamera& camera, const std::optional<GroundPlane>& ground,
                              const StixelSettings& settings);

}  // namespace vergence
