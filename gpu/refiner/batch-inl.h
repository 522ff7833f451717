// The one matrix product that all layers come down to on the CPU. Highway includes this once for each
// instruction set.
#if defined(VERGENCE_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_BATCH_INL_H
#undef VERGENCE_BATCH_INL_H
#else
#define VERGENCE_BATCH_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "gpu/refiner/unet_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Channels = hn::CappedTag<float, kSlabChannels / 2>;
inline constexpr int kChannelLanes = hn::MaxLanes(Channels());

/// A product takes this many pixels, or tiles of pixels, at once.
inline constexpr int kBatchSize = 24;

inline float* channels_at(const FeatureView& view, int x, int y) {
  return reinterpret_cast<float*>(view.values) + static_cast<size_t>(y * view.width + x) * view.channels;
}

/// Several matrices with a row for each member of a batch, as [matrix][slab][member][channel in the slab].
/// The rows of a slab are a constant apart, so that the product needs only one pointer to them.
class Batch {
 public:
  explicit Batch(int channels, int matrices = 1)
      // One more cache line keeps the matrices from evicting each other.
      : channels_(channels),
        pitch_(channels * kBatchSize + 16),
        values_(hwy::AllocateAligned<float>(pitch_ * matrices)) {}

  int channels() const { return channels_; }

  float* at(int member, int channel, int matrix = 0) const {
    const int within = channel % kSlabChannels;
    return values_.get() + matrix * pitch_ + (channel - within) * kBatchSize + member * kSlabChannels +
           within;
  }

  /// Copies `count` channels, which are whole slabs, to those from `first` on.
  void put(int member, const float* values, int count, int first = 0) const {
    const Channels d;
    for (int c = 0; c < count; c += kChannelLanes)
      hn::Store(hn::LoadU(d, values + c), d, at(member, first + c));
  }

 private:
  int channels_;
  int pitch_;
  hwy::AlignedFreeUniquePtr<float[]> values_;
};

/// Multiplies a matrix of the inputs by the layer's weights for it, which are laid out as
/// [matrix][slab of outputs][input][output in the slab].
HWY_INLINE void multiply(const Batch& inputs, const LayerView& layer, const Batch& outputs, int matrix = 0) {
  // Two vectors of sums for each member fill three quarters of the registers.
  constexpr int kMembers = kChannelLanes == 16 ? 12 : 6;
  const Channels d;
  for (int output = 0; output < outputs.channels(); output += 2 * kChannelLanes) {
    const int within = output % kSlabChannels;
    const float* panel = reinterpret_cast<const float*>(layer.weights) +
                         (matrix * outputs.channels() + output - within) * inputs.channels() + within;
    for (int member = 0; member < kBatchSize; member += kMembers) {
      hn::Vec<Channels> low[kMembers];
      hn::Vec<Channels> high[kMembers];
#pragma GCC unroll 12
      for (int i = 0; i < kMembers; ++i) low[i] = high[i] = hn::Zero(d);
      const float* weights = panel;
      for (int first = 0; first < inputs.channels(); first += kSlabChannels) {
        const float* values = inputs.at(member, first, matrix);
#pragma GCC unroll 2
        for (int c = 0; c < kSlabChannels; ++c, weights += kSlabChannels) {
          const auto low_weight = hn::LoadU(d, weights);
          const auto high_weight = hn::LoadU(d, weights + kChannelLanes);
#pragma GCC unroll 12
          for (int i = 0; i < kMembers; ++i) {
            const auto value = hn::Set(d, values[i * kSlabChannels + c]);
            low[i] = hn::MulAdd(value, low_weight, low[i]);
            high[i] = hn::MulAdd(value, high_weight, high[i]);
          }
        }
      }
      float* sums = outputs.at(member, output, matrix);
#pragma GCC unroll 12
      for (int i = 0; i < kMembers; ++i) {
        hn::Store(low[i], d, sums + i * kSlabChannels);
        hn::Store(high[i], d, sums + i * kSlabChannels + kChannelLanes);
      }
    }
  }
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
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < width; x += kBatchSize) {
      // The last pixel fills up a short batch, so that no member is left unset.
      for (int i = 0; i < kBatchSize; ++i) fill(inputs, i, std::min(x + i, width - 1), y);
      multiply(inputs, layer, sums);
      for (int i = 0; i < std::min(kBatchSize, width - x); ++i) finish(sums, i, x + i, y);
    }
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
