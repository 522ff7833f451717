#include "gpu/network/network_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/network/network_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/network/band-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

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

HWY_INLINE void write_costs(const Correlation& work, const float* products, int x, int y) {
  const Floats d;
  const hn::Rebind<uint8_t, Floats> bytes;
  const auto gain = hn::Set(d, work.gain);
  const auto cap = hn::Set(d, static_cast<float>(work.cap));
  const int stride = work.cost.stride;
  uint8_t* cells = work.cost.at(x, y);
  for (int index = 0; index < stride; index += kFloatLanes) {
    const auto cost = hn::Min(hn::NegMulAdd(gain, hn::LoadU(d, products + index), gain), cap);
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(cost)), bytes, cells + index);
  }
  const int first_match = x - work.cost.range.min;
  std::fill_n(cells, std::clamp(first_match - work.cost.width + 1, 0, stride), work.outside_cost());
  std::fill(cells + std::clamp(first_match + 1, 0, stride), cells + stride, work.outside_cost());
}

void correlate_rows(const Correlation& work, int begin, int end) {
  Band band(work.cost, work.channels, work.own, work.other, work.mirrored);
  for (int y = begin; y < end; ++y) {
    band.multiply_row(y, [&](int x) HWY_ATTR {
      for (int i = 0; i < std::min(Band::kPixels, work.cost.width - x); ++i)
        write_costs(work, band.products(i), x + i, y);
    });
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
