// The one way from two pictures to a rectified pair with metres.
#pragma once

#include "app/rig/range.h"
#include "app/rig/view_correction.h"
#include "app/source/source.h"

namespace vergence {

/// All that holds for every frame of one rig. Once it has been estimated, a frame makes no decision.
struct Rig {
  /// Reads the calibration, lets the pair choose among its readings, and checks the result. It is seeded, and
  /// runs on the CPU. The pair lies on the host, and `info` names the calibration beside it. Throws Error if
  /// a calibration that was given cannot be used.
  static Rig estimate(const StereoPair& stored, const FrameInfo& info, const CameraOptions& camera,
                      const Corrections& corrections);

  /// The pair as it is to be matched. One that lies on a device stays there, unless needs_host().
  SharedPair apply(const SharedPair& stored) const;
  bool needs_host() const { return correction->needs_host() || description.is_vertical; }

  /// The finding that makes every map wrong, if there is one.
  std::optional<Finding> fault() const;

  std::shared_ptr<const ViewCorrection> correction;
  StereoPair description;  ///< It has no pixels, but all else that a pair tells of its cameras.
  Findings findings;
  bool has_evidence = false;  ///< Whether the pair showed enough to speak for its rig. A black one does not.
  bool was_blank = false;     ///< The pair showed nothing at all, which is quick to find out.
  bool has_raw_cameras = false;  ///< Whether there is a calibration to rectify with.
  bool is_resampled = false;     ///< Whether the left view's pixels have moved.
  bool is_exchanged =
      false;  ///< The calibration's first camera is the right one, and its picture came first.
  cv::Matx33d rotation = cv::Matx33d::eye();  ///< From the raw left camera's frame to the rectified one's.
  std::string rectification;  ///< Whether it was rectified and why; empty if there was no choice.
  /// The median of y_left − y_right, before the check corrected it.
  std::optional<double> row_offset;
  std::optional<DisparityRange> stated_range;   ///< That of the data set.
  std::optional<RangeEstimate> measured_range;  ///< That of the pair which it was estimated from.
};

using SharedRig = std::shared_ptr<const Rig>;

}  // namespace vergence
