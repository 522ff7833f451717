#include "gpu/refiner/similarity_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refiner/similarity_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/network/band-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

static_assert(kSimilarityTile % Band::kPixels == 0);

/// Takes one vector of the band's pixels, from `first` on, through the range. That pixel is in column x.
HWY_INLINE void write_similarities(const SimilarityWork& work, const Band& band, int first, int x, int y) {
  const Floats d;
  const hn::RebindToSigned<Floats> ints;
  const hn::Rebind<int16_t, Floats> shorts;
  const int count = work.volume.range.count;
  int16_t* cells = work.volume.at(x, y);
  auto greatest = hn::Set(ints, INT32_MIN);
  auto best = hn::Zero(ints);
  for (int index = 0; index < count; index += kFloatLanes) {
    FloatVector square[kFloatLanes];
#pragma GCC unroll 16
    for (int i = 0; i < kFloatLanes; ++i) square[i] = hn::LoadU(d, band.products(first + i) + index);
    transpose(square);
    for (int i = 0; i < std::min(kFloatLanes, count - index); ++i) {
      const auto similarity = hn::NearestInt(square[i] * hn::Set(d, kSimilarityScale));
      hn::StoreU(hn::DemoteTo(shorts, similarity), shorts, cells + (index + i) * kSimilarityTile);
      best = hn::IfThenElse(similarity > greatest, hn::Set(ints, index + i), best);
      greatest = hn::Max(greatest, similarity);
    }
  }
  int16_t indices[kFloatLanes];
  hn::StoreU(hn::DemoteTo(shorts, best), shorts, indices);
  std::copy_n(indices, std::min(kFloatLanes, work.best.width - x), &work.best(x, y));
}

void compare_rows(const SimilarityWork& work, int begin, int end) {
  const int width = work.best.width;
  Band band({width, work.best.height, work.volume.range}, work.channels, work.left, work.right, false);
  for (int y = begin; y < end; ++y) {
    band.multiply_row(y, [&](int x) HWY_ATTR {
      for (int i = 0; i < std::min(Band::kPixels, width - x); i += kFloatLanes)
        write_similarities(work, band, i, x + i, y);
    });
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
