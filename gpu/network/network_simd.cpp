#include "gpu/network/network_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/network/network_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kSlabChannels / 2>;
constexpr int kFloatLanes = hn::MaxLanes(Floats());

void first_layer_row(const StandardGrey& grey, const FirstLayer& layer, int channels, int y, float* output) {
  const Floats d;
  for (int x = 0; x < grey.grey.width; ++x, output += channels) {
    float taps[kTaps];
    for (int tap = 0; tap < kTaps; ++tap) taps[tap] = grey.tap(x, y, tap, layer.dilation);
    for (int c = 0; c < channels; c += kFloatLanes) {
      auto sum = hn::LoadU(d, layer.biases + c);
      for (int tap = 0; tap < kTaps; ++tap)
        sum = hn::MulAdd(hn::Set(d, taps[tap]), hn::LoadU(d, layer.weights[tap] + c), sum);
      hn::StoreU(hn::Max(sum, hn::Zero(d)), d, output + c);
    }
  }
}

/// `partners` holds the other view's features as [channel][disparity index].
HWY_INLINE void correlate_pixel(const Correlation& work, const float* own, const float* partners, int pitch,
                                uint8_t* cells) {
  constexpr int kVectors = 4;
  const hn::CappedTag<float, 8> d;
  constexpr int kLanes = hn::MaxLanes(d);
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const auto gain = hn::Set(d, work.gain);
  for (int index = 0; index < work.cost.stride; index += kVectors * kLanes) {
    hn::Vec<decltype(d)> sums[kVectors] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (int c = 0; c < work.channels; ++c) {
#pragma GCC unroll 4
      for (int i = 0; i < kVectors; ++i)
        sums[i] =
            hn::MulAdd(hn::Set(d, own[c]), hn::LoadU(d, partners + c * pitch + index + i * kLanes), sums[i]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; ++i) {
      const auto cost = hn::Min(hn::NegMulAdd(gain, sums[i], gain), hn::Set(d, static_cast<float>(work.cap)));
      hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(cost)), bytes, cells + index + i * kLanes);
    }
  }
}

void correlate_rows(const Correlation& work, int begin, int end) {
  const int width = work.cost.width;
  const int stride = work.cost.stride;
  const int pitch = round_up(width + stride, 32) + 16;  // An odd number of cache lines.
  std::vector<float> reversed(static_cast<size_t>(pitch) * work.channels);
  const auto features_at = [&](const std::byte* view, int x, int y) {
    return reinterpret_cast<const float*>(view) +
           static_cast<size_t>(y * width + work.stored_column(x)) * work.channels;
  };
  for (int y = begin; y < end; ++y) {
    const int rightmost = width - 1 - work.cost.range.min;
    for (int x = std::max(0, rightmost - pitch + 1); x <= std::min(rightmost, width - 1); ++x) {
      const float* features = features_at(work.other, x, y);
      for (int c = 0; c < work.channels; ++c) reversed[c * pitch + rightmost - x] = features[c];
    }
    for (int x = 0; x < width; ++x) {
      uint8_t* cells = work.cost.at(x, y);
      correlate_pixel(work, features_at(work.own, x, y), &reversed[width - 1 - x], pitch, cells);
      const int first_match = x - work.cost.range.min;
      std::fill_n(cells, std::clamp(first_match - width + 1, 0, stride), work.outside_cost());
      std::fill(cells + std::clamp(first_match + 1, 0, stride), cells + stride, work.outside_cost());
    }
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(first_layer_row);
HWY_EXPORT(correlate_rows);

void first_layer_on_cpu(Device& device, const GreyInput& input, const FirstLayer& layer, Features& output) {
  const StandardGrey grey(input);
  device.parallel_for(output.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      float* row = reinterpret_cast<float*>(output.values.data()) +
                   static_cast<size_t>(y * output.width) * output.channels;
      HWY_DYNAMIC_DISPATCH(first_layer_row)(grey, layer, output.channels, y, row);
    }
  });
}

void correlate_on_cpu(Device& device, const Correlation& work) {
  device.parallel_for(work.cost.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(correlate_rows)(work, begin, end);
  });
}

}  // namespace vergence
#endif
