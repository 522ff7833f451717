#include "gpu/network/network_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/network/network_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kPanelOutputs>;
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

/// Two vectors of outputs for six pixels fill twelve of sixteen registers.
constexpr int kBlockPixels = 6;

HWY_INLINE void convolve_block(const Convolution& work, int x, int y, int first_output) {
  static constexpr float kZeros[kWideNetwork] = {};
  const Floats d;
  const auto weights_of = [&](int output) {
    return reinterpret_cast<const float*>(work.weights) +
           output / kPanelOutputs * kPanelOutputs * kTaps * work.channels + output % kPanelOutputs;
  };
  const float* low_weights = weights_of(first_output);
  const float* high_weights = weights_of(first_output + kFloatLanes);
  hn::Vec<Floats> low[kBlockPixels];
  hn::Vec<Floats> high[kBlockPixels];
#pragma GCC unroll 6
  for (int i = 0; i < kBlockPixels; ++i) {
    low[i] = hn::LoadU(d, work.biases + first_output);
    high[i] = hn::LoadU(d, work.biases + first_output + kFloatLanes);
  }
  const ImageView<const float> input{reinterpret_cast<const float*>(work.input), work.width, work.height};
  for (int tap = 0; tap < kTaps; ++tap) {
    const float* pixels[kBlockPixels];
#pragma GCC unroll 6
    for (int i = 0; i < kBlockPixels; ++i) {
      const int u = x + i + (tap % 3 - 1) * work.dilation;
      const int v = y + (tap / 3 - 1) * work.dilation;
      pixels[i] = input.contains(u, v) ? input.data + static_cast<size_t>(v * work.width + u) * work.channels
                                       : kZeros;
    }
    for (int c = 0; c < work.channels; ++c, low_weights += kPanelOutputs, high_weights += kPanelOutputs) {
      const auto low_weight = hn::LoadU(d, low_weights);
      const auto high_weight = hn::LoadU(d, high_weights);
#pragma GCC unroll 6
      for (int i = 0; i < kBlockPixels; ++i) {
        const auto value = hn::Set(d, pixels[i][c]);
        low[i] = hn::MulAdd(value, low_weight, low[i]);
        high[i] = hn::MulAdd(value, high_weight, high[i]);
      }
    }
  }
  const auto floor = hn::Set(d, work.is_last ? -INFINITY : 0);
  float* output = reinterpret_cast<float*>(work.output) +
                  static_cast<size_t>(y * work.width + x) * work.channels + first_output;
#pragma GCC unroll 6
  for (int i = 0; i < kBlockPixels; ++i) {
    if (x + i >= work.width) break;
    hn::StoreU(hn::Max(low[i], floor), d, output + i * work.channels);
    hn::StoreU(hn::Max(high[i], floor), d, output + i * work.channels + kFloatLanes);
  }
}

void normalise(float* values, int channels) {
  const Floats d;
  auto squares = hn::Zero(d);
  for (int c = 0; c < channels; c += kFloatLanes)
    squares = hn::MulAdd(hn::LoadU(d, values + c), hn::LoadU(d, values + c), squares);
  const auto scale = hn::Set(d, 1) / hn::Sqrt(hn::SumOfLanes(d, squares) + hn::Set(d, kNormEpsilon));
  for (int c = 0; c < channels; c += kFloatLanes) hn::StoreU(hn::LoadU(d, values + c) * scale, d, values + c);
}

void convolve_row(const Convolution& work, int y) {
  for (int x = 0; x < work.width; x += kBlockPixels) {
    for (int output = 0; output < work.channels; output += 2 * kFloatLanes)
      convolve_block(work, x, y, output);
  }
  float* row = reinterpret_cast<float*>(work.output) + static_cast<size_t>(y * work.width) * work.channels;
  for (int x = 0; work.is_last && x < work.width; ++x) normalise(row + x * work.channels, work.channels);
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
HWY_EXPORT(convolve_row);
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

void convolve_on_cpu(Device& device, const Convolution& work) {
  device.parallel_for(work.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) HWY_DYNAMIC_DISPATCH(convolve_row)(work, y);
  });
}

void correlate_on_cpu(Device& device, const Correlation& work) {
  device.parallel_for(work.cost.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(correlate_rows)(work, begin, end);
  });
}

}  // namespace vergence
#endif
