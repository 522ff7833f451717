// The dot products of the two views' features on the CPU, for costs and similarities alike. Highway includes
// this once for each instruction set.
#if defined(VERGENCE_BAND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VERGENCE_BAND_INL_H
#undef VERGENCE_BAND_INL_H
#else
#define VERGENCE_BAND_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "gpu/network/network.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using FloatVector = hn::Vec<Floats>;
inline constexpr int kFloatLanes = hn::MaxLanes(Floats());

/// Transposes a square of floats. Each round moves one bit of the lane's index into the vector's.
HWY_INLINE void transpose(FloatVector (&square)[kFloatLanes]) {
  const Floats d;
#pragma GCC unroll 4
  for (int bit = 1; bit < kFloatLanes; bit *= 2) {
    FloatVector next[kFloatLanes];
#pragma GCC unroll 8
    for (int i = 0; i < kFloatLanes / 2; ++i) {
      next[i] = hn::ConcatEven(d, square[2 * i + 1], square[2 * i]);
      next[i + kFloatLanes / 2] = hn::ConcatOdd(d, square[2 * i + 1], square[2 * i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kFloatLanes; ++i) square[i] = next[i];
  }
}

/// A row's dot products are a band of the matrix product of the two views. This computes it for a few pixels
/// at a time, so that each partner is loaded once for all of them.
class Band {
 public:
  /// This many sums hide the latency of a multiply-add.
  static constexpr int kPixels = std::max(8, kFloatLanes);

  /// `shape` has the width of the views, which are both read from right to left if `mirrored`.
  Band(const VolumeShape& shape, int channels, const std::byte* own, const std::byte* other, bool mirrored)
      : shape_(shape),
        channels_(channels),
        own_(reinterpret_cast<const float*>(own)),
        other_(reinterpret_cast<const float*>(other)),
        mirrored_(mirrored),
        padded_width_(round_up(shape.width, kPixels)),
        // An odd number of cache lines keeps the channels from evicting each other.
        pitch_(round_up(padded_width_ + shape.stride, 32) + 16),
        partners_(hwy::AllocateAligned<float>(pitch_ * channels)),
        products_(hwy::AllocateAligned<float>(kPixels * span())) {}

  /// Calls `take(x)` for every kPixels columns of row y, when the products of the pixels from x on are ready.
  template <class Take>
  HWY_INLINE void multiply_row(int y, const Take& take) {
    read_partners(y);
    for (int x = 0; x < shape_.width; x += kPixels) {
      multiply_pixels(x, y);
      take(x);
    }
  }

  /// The products of one of those pixels, by disparity index. They are 0 where the match is outside the view.
  const float* products(int pixel) const { return products_.get() + pixel * span() + (kPixels - 1 - pixel); }

 private:
  /// How many partners the pixels have between them, in whole vectors.
  int span() const { return shape_.stride + kPixels; }

  const float* features_at(const float* view, int x, int y) const {
    static constexpr float kZeros[kWideNetwork] = {};
    if (x < 0 || x >= shape_.width) return kZeros;
    return view + static_cast<size_t>(y * shape_.width + (mirrored_ ? shape_.width - 1 - x : x)) * channels_;
  }

  void read_partners(int y) {
    const Floats d;
    const int rightmost = padded_width_ - 1 - shape_.range.min;
    for (int column = padded_width_ + shape_.stride - kFloatLanes; column >= 0; column -= kFloatLanes) {
      const float* pixels[kFloatLanes];
      for (int i = 0; i < kFloatLanes; ++i) pixels[i] = features_at(other_, rightmost - column - i, y);
      for (int c = 0; c < channels_; c += kFloatLanes) {
        FloatVector square[kFloatLanes];
#pragma GCC unroll 16
        for (int i = 0; i < kFloatLanes; ++i) square[i] = hn::LoadU(d, pixels[i] + c);
        transpose(square);
        float* target = partners_.get() + c * pitch_ + column;
#pragma GCC unroll 16
        for (int i = 0; i < kFloatLanes; ++i) hn::Store(square[i], d, target + i * pitch_);
      }
    }
  }

  void multiply_pixels(int x, int y) {
    const Floats d;
    // In this copy the pixels are a constant apart, so that one pointer reaches them all.
    HWY_ALIGN float own[kPixels][kWideNetwork];
    for (int i = 0; i < kPixels; ++i) {
      const float* features = features_at(own_, x + i, y);
      for (int c = 0; c < channels_; c += kFloatLanes) hn::Store(hn::LoadU(d, features + c), d, own[i] + c);
    }
    for (int column = 0; column < span(); column += kFloatLanes) {
      FloatVector sums[kPixels];
#pragma GCC unroll 16
      for (int i = 0; i < kPixels; ++i) sums[i] = hn::Zero(d);
      const float* partners = partners_.get() + (padded_width_ - kPixels - x) + column;
      for (int c = 0; c < channels_; ++c, partners += pitch_) {
        const auto partner = hn::Load(d, partners);
#pragma GCC unroll 16
        for (int i = 0; i < kPixels; ++i) sums[i] = hn::MulAdd(hn::Set(d, own[i][c]), partner, sums[i]);
      }
      float* target = products_.get() + column;
      const int pitch = span();
#pragma GCC unroll 16
      for (int i = 0; i < kPixels; ++i) hn::Store(sums[i], d, target + i * pitch);
    }
  }

  VolumeShape shape_;
  int channels_;
  const float* own_;
  const float* other_;
  bool mirrored_;
  int padded_width_;
  int pitch_;
  hwy::AlignedFreeUniquePtr<float[]>
      partners_;  ///< The other view's row, as [channel][column from the right].
  hwy::AlignedFreeUniquePtr<float[]> products_;  ///< [pixel][partner]
};

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
