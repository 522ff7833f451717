// The U-Net's 1×1 convolutions on the CPU. Highway includes this once for each instruction set.
#if defined(VERGENCE_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_BATCH_INL_H
#undef VERGENCE_BATCH_INL_H
#else
#define VERGENCE_BATCH_INL_H
#endif

#include "gpu/network/product-inl.h"
#include "gpu/refiner/unet_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

inline float* channels_at(const FeatureView& view, int x, int y) {
  return reinterpret_cast<float*>(view.values) + static_cast<size_t>(y * view.width + x) * view.channels;
}

/// Takes a member's sums out of the batch, with the layer's biases and whatever `base` holds, if not null.
HWY_INLINE void take_sums(const Batch& sums, int member, const LayerView& layer, const float* base,
                          float* target) {
  const Channels d;
  for (int c = 0; c < sums.channels(); c += kChannelLanes) {
    const auto sum = hn::Load(d, sums.at(member, c)) + hn::LoadU(d, layer.biases + c);
    hn::StoreU(base == nullptr ? sum : sum + hn::LoadU(d, base + c), d, target + c);
  }
}

/// Runs a 1×1 convolution over some rows: `fill(inputs, member, x, y)` gives it a pixel, and
/// `finish(sums, member, x, y)` takes the result.
template <class Fill, class Finish>
HWY_INLINE void multiply_rows(const LayerView& layer, int input_channels, int output_channels, int width,
                              int begin, int end, const Fill& fill, const Finish& finish) {
  const Batch inputs(input_channels);
  const Batch sums(output_channels);
  Multiplier multiplier(input_channels);
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < width; x += kBatchSize) {
      // The last pixel fills up a short batch, so that no member is left unset.
      for (int i = 0; i < kBatchSize; ++i) fill(inputs, i, std::min(x + i, width - 1), y);
      multiplier.multiply(inputs, reinterpret_cast<const int32_t*>(layer.weights), sums);
      for (int i = 0; i < std::min(kBatchSize, width - x); ++i) finish(sums, i, x + i, y);
    }
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
