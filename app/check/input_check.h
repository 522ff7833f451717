// What is wrong with a pair. All of it is seeded, runs on the calling thread's CPU, and takes any size.
#pragma once

#include <optional>

#include "app/core/stereo_pair.h"
#include "gpu/runtime/volume.h"

namespace vergence {

struct PairFault {
  enum class Fix { None, Swap, Shift, Rectify, Widen, Vertical };

  /// swapped, vertical_offset, not_rectified, vertical, identical, range_too_small, exposure or low_texture.
  std::string id;
  std::string message;  ///< One sentence, which names no option or button.
  Fix fix = Fix::None;
};

struct RangeEstimate {
  DisparityRange range;
  std::string notice{};  ///< It says so if the range is a guess, or not the expected one.
  bool is_measured = false;
};

struct InputReport {
  std::vector<PairFault> findings;
  std::optional<double> vertical_offset_px;  ///< The median of y_left − y_right: the shift that corrects it.
  RangeEstimate estimate;
};

/// `range` is the one in use, if any. With `trust_order`, the format says which view is the left.
InputReport check_pair(const StereoPair& pair, std::optional<DisparityRange> range = {},
                       bool trust_order = false);

/// A range that covers the scene, whatever a few stray matches say.
RangeEstimate estimate_range(const StereoPair& pair);

/// Whether part of the scene seems to lie outside the range. It is far quicker than estimate_range.
bool seems_to_exceed(const StereoPair& pair, DisparityRange range);

/// The median of |y_left − y_right| over feature matches; empty if there are too few.
std::optional<double> row_misalignment(const StereoPair& pair);

/// Homographies, left and right, that line up the rows with little distortion. Throws Error if there are too
/// few matches.
std::array<cv::Matx33d, 2> rectify_from_features(const StereoPair& pair);

}  // namespace vergence
