// What a probe's curves and values say, as answers to simple questions.
#pragma once

#include "app/pipeline/probe.h"

namespace vergence {

/// Whether two disparities are within a pixel of each other, which is how bad-1 counts.
inline bool agree(float a, float b) {
  return std::abs(a - b) <= 1;
}

/// The raw or the optimised costs of a probe.
class CostCurve {
 public:
  CostCurve(const PixelProbe& probe, float PixelProbe::Cost::*cost);

  /// The disparity of the least cost.
  int best() const { return best_; }
  /// Whether a cost within a pixel of that disparity is about as low as any.
  bool favours(float disparity) const;
  bool covers(float disparity) const;
  /// Whether another valley, or the far end of a flat one, is about as low as the best.
  bool is_ambiguous() const { return is_ambiguous_; }
  /// Whether it tells nothing at all, as when every cost is at the cap.
  bool is_flat() const { return is_ambiguous_ && low_.size() == all_.size(); }

 private:
  std::vector<int> all_;
  std::vector<int> low_;
  int best_ = 0;
  bool is_ambiguous_ = false;
};

/// The last stage after matching that took the value to within a pixel of `target`, or away from there. Null
/// if none did.
const PixelProbe::Value* last_crossing(const PixelProbe& probe, float target);
/// All such steps, in order.
std::vector<const PixelProbe::Value*> crossings(const PixelProbe& probe, float target);

}  // namespace vergence
