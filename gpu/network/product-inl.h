// The one matrix product that the layers of both networks come down to on the CPU. Highway includes this once
// for each instruction set.
#if defined(VERGENCE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_PRODUCT_INL_H
#undef VERGENCE_PRODUCT_INL_H
#else
#define VERGENCE_PRODUCT_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "gpu/network/network_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Channels = hn::CappedTag<float, kSlabChannels / 2>;
inline constexpr int kChannelLanes = hn::MaxLanes(Channels());

/// A product takes this many pixels, or tiles of pixels, at once.
inline constexpr int kBatchSize = 24;

/// Several matrices with a row for each member of a batch, as [slab][matrix][member][channel in the slab].
/// The rows of a slab are a constant apart, so that the product needs only one pointer to them.
class Batch {
 public:
  /// One more cache line keeps the matrices from evicting each other.
  static constexpr int kMatrixPitch = kBatchSize * kSlabChannels + 16;

  explicit Batch(int channels, int matrices = 1)
      : channels_(channels),
        slab_pitch_(matrices * kMatrixPitch),
        values_(hwy::AllocateAligned<float>(channels / kSlabChannels * slab_pitch_)) {}

  int channels() const { return channels_; }

  float* at(int member, int channel, int matrix = 0) const {
    return values_.get() + channel / kSlabChannels * slab_pitch_ + matrix * kMatrixPitch +
           member * kSlabChannels + channel % kSlabChannels;
  }

  /// Copies `count` channels, which are whole slabs, to those from `first` on.
  void put(int member, const float* values, int count, int first = 0) const {
    const Channels d;
    for (int c = 0; c < count; c += kChannelLanes)
      hn::Store(hn::LoadU(d, values + c), d, at(member, first + c));
  }

 private:
  int channels_;
  int slab_pitch_;
  hwy::AlignedFreeUniquePtr<float[]> values_;
};

/// Multiplies a matrix of the inputs by weights that are laid out as
/// [slab of outputs][input][output in the slab].
HWY_INLINE void multiply(const Batch& inputs, int from, const float* all_weights, const Batch& outputs,
                         int to) {
  // Two vectors of sums for each member fill three quarters of the registers.
  constexpr int kMembers = kChannelLanes == 16 ? 12 : 6;
  const Channels d;
  for (int output = 0; output < outputs.channels(); output += 2 * kChannelLanes) {
    const int within = output % kSlabChannels;
    const float* panel = all_weights + (output - within) * inputs.channels() + within;
    for (int member = 0; member < kBatchSize; member += kMembers) {
      hn::Vec<Channels> low[kMembers];
      hn::Vec<Channels> high[kMembers];
#pragma GCC unroll 12
      for (int i = 0; i < kMembers; ++i) low[i] = high[i] = hn::Zero(d);
      const float* weights = panel;
      for (int first = 0; first < inputs.channels(); first += kSlabChannels) {
        const float* values = inputs.at(member, first, from);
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
      float* sums = outputs.at(member, output, to);
#pragma GCC unroll 12
      for (int i = 0; i < kMembers; ++i) {
        hn::Store(low[i], d, sums + i * kSlabChannels);
        hn::Store(high[i], d, sums + i * kSlabChannels + kChannelLanes);
      }
    }
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
