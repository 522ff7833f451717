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

#include <span>

#include "gpu/network/packed_matrix.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Channels = hn::CappedTag<float, kSlabChannels / 2>;
inline constexpr int kChannelLanes = hn::MaxLanes(Channels());

template <class D>
HWY_INLINE float sum_by_halves(D d, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(d) == 1) {
    return hn::GetLane(values);
  } else {
    const hn::Half<D> half;
    return sum_by_halves(half, hn::Add(hn::LowerHalf(half, values), hn::UpperHalf(half, values)));
  }
}

/// Adds up the squares of whole slabs that lie `pitch` apart. The networks amplify rounding, so the order is
/// the same for vectors of any width.
HWY_INLINE float sum_of_squares(const float* values, int channels, ptrdiff_t pitch) {
  const Channels d;
  constexpr int kParts = kSlabPairs / kChannelLanes;
  hn::Vec<Channels> parts[kParts];
  for (auto& part : parts) part = hn::Zero(d);
  for (int c = 0; c < channels; c += kSlabChannels, values += pitch) {
#pragma GCC unroll 8
    for (int i = 0; i < 2 * kParts; ++i) {
      const auto value = hn::LoadU(d, values + i * kChannelLanes);
      parts[i % kParts] = hn::MulAdd(value, value, parts[i % kParts]);
    }
  }
#pragma GCC unroll 2
  for (int count = kParts / 2; count > 0; count /= 2) {
    for (int i = 0; i < count; ++i) parts[i] = hn::Add(parts[i], parts[i + count]);
  }
  return sum_by_halves(d, parts[0]);
}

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
  int slab_pitch() const { return slab_pitch_; }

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

using ChannelVector = hn::Vec<Channels>;
using Words = hn::RebindToSigned<Channels>;
using WordVector = hn::Vec<Words>;

/// Adds up the products of the two 16-bit halves of each word.
struct PairSums {
  WordVector first;
  WordVector second;  ///< Only NEON needs this one.

  HWY_INLINE void add_products(WordVector a, WordVector b) {
#if HWY_TARGET == HWY_AVX3_DL
    // Highway 1.0.3 detects VNNI, but neither uses it nor lets the compiler accept its intrinsics.
    asm("vpdpwssd %2, %1, %0" : "+v"(first.raw) : "v"(a.raw), "v"(b.raw));
#else
    const hn::Repartition<int16_t, Words> halves;
    first =
        hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(halves, a), hn::BitCast(halves, b), first, second);
#if HWY_TARGET <= HWY_SSSE3
    // Without this, GCC 12 keeps every sum twice, under two types, and runs out of x86's registers.
    asm("" : "+v"(first.raw));
#endif
#endif
  }

  HWY_INLINE ChannelVector total() const {
    return hn::ConvertTo(Channels(), hn::RearrangeToOddPlusEven(first, second));
  }
};

/// Asks for the channels of some pixels, a few at a time, since a burst of requests would stall the core.
class Prefetcher {
 public:
  Prefetcher(std::span<const float* const> pixels, int channels, int steps)
      : pixels_(pixels), channels_(channels), share_(divide_up(static_cast<int>(pixels.size()), steps)) {}

  HWY_INLINE void step() {
    constexpr int kSecondLevelCache = 2;
    const size_t count = std::min(share_, pixels_.size());
    for (const float* pixel : pixels_.first(count)) {
      for (int c = 0; c < channels_; c += kSlabChannels) {
        __builtin_prefetch(pixel + c, 0, kSecondLevelCache);
        __builtin_prefetch(pixel + c + kSlabChannels / 2, 0, kSecondLevelCache);
      }
    }
    pixels_ = pixels_.subspan(count);
  }

 private:
  std::span<const float* const> pixels_;
  int channels_;
  size_t share_;
};

/// Multiplies the matrices of a batch by packed weights, as packed_matrix.h describes.
class Multiplier {
 public:
  explicit Multiplier(int inputs)
      : slabs_(inputs / kSlabChannels), pairs_(hwy::AllocateAligned<int32_t>(kBatchSize * inputs / 2)) {}

  /// `inputs` and `outputs` may be the same batch. A product leaves the memory idle, so it fetches the
  /// `upcoming` pixels meanwhile.
  void multiply(const Batch& inputs, const int32_t* weights, const Batch& outputs, int matrix = 0,
                std::span<const float* const> upcoming = {}) {
    const int blocks = outputs.channels() / (2 * kChannelLanes) * (kBatchSize / kBlockMembers);
    Prefetcher prefetcher(upcoming, inputs.channels(), blocks + 1);
    prefetcher.step();
    quantise(inputs, matrix);
    for (int output = 0; output < outputs.channels(); output += 2 * kChannelLanes) {
      const int32_t* panel = weights + packed_column(output, inputs.channels());
      for (int member = 0; member < kBatchSize; member += kBlockMembers) {
        prefetcher.step();
        multiply_block(member, panel, outputs.at(member, output, matrix));
      }
    }
  }

 private:
  /// Two vectors of sums for each member fill three quarters of the registers.
  static constexpr int kBlockMembers = kChannelLanes == 16 ? 12 : 6;
  static constexpr int kPaddedMembers = round_up(kBatchSize, kChannelLanes);

  int32_t* pairs_at(int member, int slab) const {
    return pairs_.get() + (slab * kBatchSize + member) * kSlabPairs;
  }

  HWY_INLINE void quantise(const Batch& inputs, int matrix) {
    const Channels d;
    const Words words;
    for (int member = 0; member < kBatchSize; ++member)
      steps_[member] = sum_of_squares(inputs.at(member, 0, matrix), inputs.channels(), inputs.slab_pitch());
    HWY_ALIGN float scales[kPaddedMembers];
    for (int i = 0; i < kPaddedMembers; i += kChannelLanes) {
      const auto step = hn::Sqrt(hn::Max(hn::Load(d, steps_ + i), hn::Set(d, kLeastSquares))) *
                        hn::Set(d, 1 / kInputLength);
      hn::Store(step, d, steps_ + i);
      hn::Store(hn::Set(d, 1) / step, d, scales + i);
    }
    // Adding this to a small float leaves the nearest integer in the low bits.
    const auto rounder = hn::Set(d, 0x1.8p23F);
    for (int slab = 0; slab < slabs_; ++slab) {
      const float* values = inputs.at(0, slab * kSlabChannels, matrix);
      int32_t* pairs = pairs_at(0, slab);
      for (int member = 0; member < kBatchSize; ++member, values += kSlabChannels, pairs += kSlabPairs) {
        const auto scale = hn::Set(d, scales[member]);
        for (int c = 0; c < kSlabPairs; c += kChannelLanes) {
          const auto low = hn::BitCast(words, hn::MulAdd(hn::Load(d, values + c), scale, rounder));
          const auto high =
              hn::BitCast(words, hn::MulAdd(hn::Load(d, values + kSlabPairs + c), scale, rounder));
          hn::Store(hn::OrAnd(hn::ShiftLeft<16>(high), low, hn::Set(words, 0xFFFF)), words, pairs + c);
        }
      }
    }
  }

  HWY_INLINE void multiply_block(int member, const int32_t* weights, float* sums) const {
    const Channels d;
    const Words words;
    PairSums low[kBlockMembers];
    PairSums high[kBlockMembers];
#pragma GCC unroll 12
    for (int i = 0; i < kBlockMembers; ++i) low[i] = high[i] = {hn::Zero(words), hn::Zero(words)};
#pragma GCC unroll 1
    for (int slab = 0; slab < slabs_; ++slab) {
      const int32_t* pairs = pairs_at(member, slab);
#pragma GCC unroll 1
      for (int c = 0; c < kSlabPairs; ++c, weights += kSlabChannels) {
        const auto low_weight = hn::LoadU(words, weights);
        const auto high_weight = hn::LoadU(words, weights + kChannelLanes);
#pragma GCC unroll 12
        for (int i = 0; i < kBlockMembers; ++i) {
          const auto pair = hn::Set(words, pairs[i * kSlabPairs + c]);
          low[i].add_products(pair, low_weight);
          high[i].add_products(pair, high_weight);
        }
      }
    }
    const auto low_step = hn::BitCast(d, hn::LoadU(words, weights));
    const auto high_step = hn::BitCast(d, hn::LoadU(words, weights + kChannelLanes));
#pragma GCC unroll 12
    for (int i = 0; i < kBlockMembers; ++i) {
      const auto step = hn::Set(d, steps_[member + i]);
      hn::Store(low[i].total() * low_step * step, d, sums + i * kSlabChannels);
      hn::Store(high[i].total() * high_step * step, d, sums + i * kSlabChannels + kChannelLanes);
    }
  }

  int slabs_;
  hwy::AlignedFreeUniquePtr<int32_t[]> pairs_;  ///< [slab][member][pair]
  HWY_ALIGN float steps_[kPaddedMembers] = {};  ///< What an integer of 1 stands for in each member.
};

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
