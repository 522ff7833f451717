// The temporal filter: a vote among a map and those of a few earlier frames, warped into its view.
#pragma once

#include <span>
#include <vector>

#include "gpu/sequence/frame.h"

namespace vergence {

inline constexpr int kMaxEarlierFrames = 8;

struct EarlierFrame {
  const SequenceFrame* frame;
  StereoHomography to_present;
};

/// What an earlier frame says of a pixel, and what became of that.
struct EarlierValue {
  enum Verdict : int { kUnseen, kLooksDifferent, kMoved, kOutvoted, kUsed };

  float disparity;
  Verdict verdict;
};

/// Earlier frames as the present camera would see them. It refers to the present frame.
class TemporalFilter {
 public:
  /// `earlier` has at least one frame, and starts with the latest.
  TemporalFilter(Device& device, const SequenceFrame& now, std::span<const EarlierFrame> earlier);

  /// The steady map, in lent memory.
  DisparityMap apply() const;
  /// Has one value for each earlier frame.
  std::vector<EarlierValue> explain(int x, int y) const;

 private:
  Device& device_;
  const SequenceFrame& now_;
  Image<int> layers_;         ///< A channel for each earlier frame, with an empty ring around it.
  Image<uint8_t> has_moved_;  ///< Likewise for cells of pixels, and without a ring.
};

/// The margins of a steady map: those of the map that it was made from, and as much more as it differs.
Image<float> widen_margins(Device& device, const Image<float>& margin, const DisparityMap& raw,
                           const DisparityMap& steady);

}  // namespace vergence
