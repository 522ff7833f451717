#include "gpu/refiner/similarity_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refiner/similarity_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using PixelLanes = hn::CappedTag<float, kSimilarityTile>;

/// One row of a view's features as [channel][column − first], with zeros beyond the view.
class FeatureRow {
 public:
  FeatureRow(int first, int columns, int channels)
      // The pitch is an odd number of cache lines, so that the channels do not evict each other.
      : first_(first), columns_(columns), pitch_(round_up(columns, 32) + 16), values_(pitch_ * channels) {}

  void read(const SimilarityWork& work, const std::byte* view, int y) {
    const int width = work.best.width;
    const float* row = reinterpret_cast<const float*>(view) + static_cast<size_t>(y * width) * work.channels;
    for (int x = std::max(0, first_); x < std::min(width, first_ + columns_); ++x) {
      for (int c = 0; c < work.channels; ++c) values_[c * pitch_ + x - first_] = row[x * work.channels + c];
    }
  }

  const float* at(int x, int channel) const { return values_.data() + channel * pitch_ + (x - first_); }

 private:
  int first_;
  int columns_;
  int pitch_;
  std::vector<float> values_;
};

/// Takes one vector of pixels, from column x, through the range.
HWY_INLINE void compare_pixels(const SimilarityWork& work, const FeatureRow& left, const FeatureRow& right,
                               int x, int y) {
  constexpr int kCells = 8;  // This many sums hide the latency of a multiply-add. It divides any stride.
  const PixelLanes d;
  const hn::RebindToSigned<PixelLanes> ints;
  const hn::Rebind<int16_t, PixelLanes> shorts;
  const DisparityRange range = work.volume.range;
  auto greatest = hn::Set(ints, INT32_MIN);
  auto best = hn::Zero(ints);
  for (int index = 0; index < range.count; index += kCells) {
    hn::Vec<PixelLanes> sums[kCells];
#pragma GCC unroll 8
    for (int i = 0; i < kCells; ++i) sums[i] = hn::Zero(d);
    for (int c = 0; c < work.channels; ++c) {
      const auto own = hn::LoadU(d, left.at(x, c));
      const float* partners = right.at(x - range.min - index, c);
#pragma GCC unroll 8
      for (int i = 0; i < kCells; ++i) sums[i] = hn::MulAdd(own, hn::LoadU(d, partners - i), sums[i]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kCells; ++i) {
      if (index + i >= range.count) break;
      const auto similarity = hn::NearestInt(sums[i] * hn::Set(d, kSimilarityScale));
      hn::StoreU(hn::DemoteTo(shorts, similarity), shorts,
                 work.volume.at(x, y) + (index + i) * kSimilarityTile);
      best = hn::IfThenElse(similarity > greatest, hn::Set(ints, index + i), best);
      greatest = hn::Max(greatest, similarity);
    }
  }
  int16_t indices[kSimilarityTile];
  hn::StoreU(hn::DemoteTo(shorts, best), shorts, indices);
  std::copy_n(indices, std::min<int>(hn::Lanes(d), work.best.width - x), &work.best(x, y));
}

void compare_rows(const SimilarityWork& work, int begin, int end) {
  const VolumeShape& shape = work.volume;
  FeatureRow left(0, shape.width, work.channels);
  FeatureRow right(-shape.range.min - shape.stride, shape.width + shape.stride, work.channels);
  for (int y = begin; y < end; ++y) {
    left.read(work, work.left, y);
    right.read(work, work.right, y);
    for (int x = 0; x < work.best.width; x += hn::Lanes(PixelLanes()))
      compare_pixels(work, left, right, x, y);
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(compare_rows);

void similarity_on_cpu(Device& device, const SimilarityWork& work) {
  device.parallel_for(work.best.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(compare_rows)(work, begin, end);
  });
}

}  // namespace vergence
#endif
