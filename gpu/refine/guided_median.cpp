#include "gpu/refine/guided_median.h"

#include <bit>

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kColourDistances = 3 * 255 + 1;

/// Integers in the order of the floats, on which loops vectorise. It is its own inverse.
VERGENCE_HD int flip_negative(int bits) {
  return bits < 0 ? bits ^ INT32_MAX : bits;
}

VERGENCE_HD int key_of(float value) {
  return flip_negative(std::bit_cast<int>(value));
}

VERGENCE_HD float value_of(int key) {
  return std::bit_cast<float>(flip_negative(key));
}

struct alignas(8) GuidedPixel {
  int key;
  uint32_t colour;  ///< A byte for each channel.
};

VERGENCE_HD int colour_distance(uint32_t one, uint32_t other) {
#ifdef __CUDA_ARCH__
  return static_cast<int>(__vsadu4(one, other));
#else
  int distance = 0;
  for (int shift = 0; shift < 24; shift += 8)
    distance += std::abs(static_cast<int>(one >> shift & 0xFF) - static_cast<int>(other >> shift & 0xFF));
  return distance;
#endif
}

/// Puts what a neighbour contributes into one load, and a border of invalid pixels around the map.
struct PackGuidedPixels {
  ImageView<const float> disparity;
  ImageView<const uint16_t> guide;
  int radius;
  ImageView<GuidedPixel> samples;

  VERGENCE_HD void operator()(int column, int row) const {
    const int x = column - radius;
    const int y = row - radius;
    GuidedPixel sample{key_of(disparity.contains(x, y) ? disparity(x, y) : kInvalidDisparity), 0};
    for (int i = 0; i < 3; ++i) sample.colour |= (guide.clamped(x, y, i % guide.channels) >> 8) << 8 * i;
    samples(column, row) = sample;
  }
};

/// With a `FixedWindow` the loops unroll, and a GPU keeps all neighbours in registers. With 0 it takes any.
template <int FixedWindow>
struct WeightedMedian {
  [[maybe_unused]] static constexpr int kBlockRows = 4;
  static constexpr int kLargest = FixedWindow > 0 ? FixedWindow : kMaxGuidedWindow;

  ImageView<const GuidedPixel> samples;
  const uint16_t* weight_by_distance;
  int any_window;
  ImageView<float> filtered;

  VERGENCE_HD void operator()(int x, int y) const {
    const int window = FixedWindow > 0 ? FixedWindow : any_window;
    const GuidedPixel centre = samples(x + window / 2, y + window / 2);
    int keys[kLargest * kLargest];
    int weights[kLargest * kLargest];
    int total = 0;
    int low = centre.key;
    int high = centre.key;
    VERGENCE_UNROLL
    for (int v = 0; v < window; ++v) {
      const GuidedPixel* row = &samples(x, y + v);
      VERGENCE_UNROLL
      for (int u = 0; u < window; ++u) {
        const GuidedPixel sample = row[u];
        const bool is_valid = sample.key != key_of(kInvalidDisparity);
        const int key = keys[v * window + u] = is_valid ? sample.key : centre.key;
        const int weight = weight_by_distance[colour_distance(sample.colour, centre.colour)];
        total += weights[v * window + u] = is_valid ? weight : 0;
        low = std::min(low, key);
        high = std::max(high, key);
      }
    }
    if (centre.key == key_of(kInvalidDisparity)) low = centre.key;

    // Bisection whose ends move to the nearest samples, so that it takes a few passes and moves nothing.
    while (low < high) {
      const int middle = std::max(low, std::min(high - 1, key_of((value_of(low) + value_of(high)) / 2)));
      // Counted from just above the middle and without a sign, the nearest keys are the least and the most.
      const uint32_t origin = middle + 1;
      uint32_t above = UINT32_MAX;
      uint32_t below = 0;
      int weight = 0;
      VERGENCE_UNROLL
      for (int i = 0; i < window * window; ++i) {
        above = std::min(above, keys[i] - origin);
        below = std::max(below, keys[i] - origin);
        weight += weights[i] & (keys[i] <= middle ? -1 : 0);
      }
      if (2 * weight >= total) {
        high = static_cast<int>(origin + below);
      } else {
        low = static_cast<int>(origin + above);
      }
    }
    filtered(x, y) = value_of(low);
  }
};

/// Windows of up to 9 pixels fit the registers.
template <int Window = 3>
void take_weighted_medians(Device& device, ImageView<const GuidedPixel> samples, const uint16_t* weights,
                           int window, ImageView<float> filtered) {
  if constexpr (Window > 0) {
    if (window != Window)
      return take_weighted_medians<(Window < 9 ? Window + 2 : 0)>(device, samples, weights, window, filtered);
  }
  for_each(device, filtered.width, filtered.height,
           WeightedMedian<Window>{samples, weights, window, filtered});
}

}  // namespace

DisparityMap guided_median(Device& device, const DisparityMap& disparity, const Picture& guide, int window,
                           float falloff) {
  // Integer weights make the sums the same in any order.
  std::vector<uint16_t> host_weights(kColourDistances);
  for (int i = 0; i < kColourDistances; ++i)
    host_weights[i] = std::lround(4096 * std::exp(-i / (3.0 * falloff)));
  Buffer<uint16_t> weights(device, host_weights.size());
  weights.upload(host_weights.data());

  const int width = disparity.width();
  const int height = disparity.height();
  Image<GuidedPixel> samples(device, width + window - 1, height + window - 1);
  DisparityMap filtered(device, width, height);
  for_each(device, samples.width(), samples.height(),
           PackGuidedPixels{disparity.view(), guide.view(), window / 2, samples.writable()});
  take_weighted_medians(device, samples.view(), weights.data(), window, filtered.writable());
  return filtered;
}

}  // namespace vergence
