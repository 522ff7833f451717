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
  uint8_t colour[4];
};

/// Puts what a neighbour contributes into one load.
struct PackGuidedPixels {
  ImageView<const float> disparity;
  ImageView<const uint16_t> guide;
  ImageView<GuidedPixel> samples;

  VERGENCE_HD void operator()(int x, int y) const {
    GuidedPixel sample{key_of(disparity(x, y)), {}};
    for (int i = 0; i < 3; ++i) sample.colour[i] = guide(x, y, i % guide.channels) >> 8;
    samples(x, y) = sample;
  }
};

template <int MaxWindow>
struct WeightedMedian {
  [[maybe_unused]] static constexpr int kBlockRows = 4;
  ImageView<const GuidedPixel> samples;
  const uint16_t* weight_by_distance;
  int radius;
  ImageView<float> filtered;

  struct Neighbours {
    int keys[MaxWindow * MaxWindow];
    uint16_t weights[MaxWindow * MaxWindow];
    int count = 0;
    int total = 0;
    int low = INT32_MAX;
    int high = INT32_MIN;
  };

  VERGENCE_HD void gather(int x, int y, Neighbours& near) const {
    const GuidedPixel centre = samples(x, y);
    for (int v = std::max(0, y - radius); v <= std::min(samples.height - 1, y + radius); ++v) {
      for (int u = std::max(0, x - radius); u <= std::min(samples.width - 1, x + radius); ++u) {
        const GuidedPixel sample = samples(u, v);
        if (sample.key == key_of(kInvalidDisparity)) continue;
        int distance = 0;
        for (int i = 0; i < 3; ++i) distance += std::abs(sample.colour[i] - centre.colour[i]);
        near.keys[near.count] = sample.key;
        near.total += near.weights[near.count++] = weight_by_distance[distance];
        near.low = std::min(near.low, sample.key);
        near.high = std::max(near.high, sample.key);
      }
    }
  }

  VERGENCE_HD void operator()(int x, int y) const {
    filtered(x, y) = kInvalidDisparity;
    if (samples(x, y).key == key_of(kInvalidDisparity)) return;
    Neighbours near;
    gather(x, y, near);

    // Bisection whose ends move to the nearest samples, so that it takes a few passes and moves nothing.
    int low = near.low;
    int high = near.high;
    while (low < high) {
      const int middle = std::max(low, std::min(high - 1, key_of((value_of(low) + value_of(high)) / 2)));
      int weight = 0;
      int below = low;
      int above = high;
      for (int i = 0; i < near.count; ++i) {
        const int key = near.keys[i];
        const int is_below = key <= middle ? -1 : 0;
        weight += near.weights[i] & is_below;
        below = std::max(below, (key & is_below) | (low & ~is_below));
        above = std::min(above, (high & is_below) | (key & ~is_below));
      }
      if (2 * weight >= near.total) {
        high = below;
      } else {
        low = above;
      }
    }
    filtered(x, y) = value_of(low);
  }
};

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
  Image<GuidedPixel> samples(device, width, height);
  DisparityMap filtered(device, width, height);
  for_each(device, width, height, PackGuidedPixels{disparity.view(), guide.view(), samples.writable()});
  // A GPU reserves the arrays for all its threads, so the usual windows get smaller ones.
  constexpr int kUsualWindow = 9;
  if (window <= kUsualWindow) {
    for_each(device, width, height,
             WeightedMedian<kUsualWindow>{samples.view(), weights.data(), window / 2, filtered.writable()});
  } else {
    for_each(
        device, width, height,
        WeightedMedian<kMaxGuidedWindow>{samples.view(), weights.data(), window / 2, filtered.writable()});
  }
  return filtered;
}

}  // namespace vergence
