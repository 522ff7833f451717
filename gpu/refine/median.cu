#include "gpu/refine/median.h"
#include "gpu/refine/sorting_network.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

template <int Window>
struct Median {
  ImageView<const float> disparity;
  ImageView<float> filtered;

  __device__ void operator()(int x, int y) const {
    const float centre = disparity(x, y);
    float values[Window * Window];
#pragma unroll
    for (int i = 0; i < Window * Window; ++i) {
      const float value = disparity.clamped(x + i % Window - Window / 2, y + i / Window - Window / 2);
      values[i] = value == kInvalidDisparity ? centre : value;
    }
    sort_values(values);
    filtered(x, y) = centre == kInvalidDisparity ? centre : values[Window * Window / 2];
  }
};

template <int Window = 3>
void launch_median(Device& device, ImageView<const float> disparity, int window, ImageView<float> filtered) {
  if constexpr (Window < kMaxMedianWindow) {
    if (window > Window) return launch_median<Window + 2>(device, disparity, window, filtered);
  }
  for_each_on_gpu(device, disparity.width, disparity.height, Median<Window>{disparity, filtered});
}

}  // namespace

void median_on_gpu(Device& device, ImageView<const float> disparity, int window, ImageView<float> filtered) {
  launch_median(device, disparity, window, filtered);
}

}  // namespace vergence
