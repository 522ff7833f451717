#include "gpu/refine/discontinuity.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct AdjustDiscontinuity {
  ImageView<const float> disparity;
  VolumeView<const uint16_t> sums;
  float threshold;
  ImageView<float> adjusted;

  /// An invalid neighbour counts as the centre, so that a hole makes no edge.
  VERGENCE_HD float neighbour(int x, int y, int dx, int dy) const {
    const float value = disparity.clamped(x + dx, y + dy);
    return value == kInvalidDisparity ? disparity(x, y) : value;
  }

  VERGENCE_HD float slope(int x, int y, int dx, int dy) const {
    const auto across = [&](int side) {
      return neighbour(x, y, dx + side * dy, dy + side * dx) -
             neighbour(x, y, side * dy - dx, side * dx - dy);
    };
    return std::abs(across(-1) + 2 * across(0) + across(1)) / 8;
  }

  VERGENCE_HD int cost_of(int x, int y, float value) const {
    return sums.at(x, y)[clamp_index(whole_disparity(value) - sums.range.min, sums.range.count)];
  }

  VERGENCE_HD void operator()(int x, int y) const {
    float best = adjusted(x, y) = disparity(x, y);
    if (best == kInvalidDisparity) return;
    const float along_x = slope(x, y, 1, 0);
    const float along_y = slope(x, y, 0, 1);
    if (along_x * along_x + along_y * along_y <= threshold * threshold) return;
    for (int side = -1; side <= 1; side += 2) {
      const float value = along_x >= along_y ? neighbour(x, y, side, 0) : neighbour(x, y, 0, side);
      if (cost_of(x, y, value) < cost_of(x, y, best)) best = value;
    }
    adjusted(x, y) = best;
  }
};

}  // namespace

DisparityMap adjust_discontinuities(Device& device, const DisparityMap& disparity, const SumVolume& sums,
                                    float threshold) {
  DisparityMap adjusted(device, disparity.width(), disparity.height());
  for_each(device, disparity.width(), disparity.height(),
           AdjustDiscontinuity{disparity.view(), sums.view(), threshold, adjusted.writable()});
  return adjusted;
}

}  // namespace vergence
