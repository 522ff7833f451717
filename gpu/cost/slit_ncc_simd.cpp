#include "gpu/cost/slit_ncc.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cost/slit_ncc_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/runtime/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Every instruction set adds in the same order, and so finds the same range.
float correlate_slit_with(const SlitSearch& search, int first, int last, float* scores) {
  static_assert(kSlitWidth == 4);
  const hn::ScalableTag<float> d;
  const hn::Full128<float> four;
  float weights[kSlitHeight][kSlitWidth];
  for (int y = 0; y < kSlitHeight; ++y)
    hn::StoreU(hn::Sub(hn::LoadU(four, search.window + y * search.pitch), hn::Set(four, search.mean)), four,
               weights[y]);

  auto best = hn::Set(d, -1);
  for (int x = first; x <= last; x += static_cast<int>(hn::Lanes(d))) {
    hn::Vec<decltype(d)> sums[kSlitWidth];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (int y = 0; y < kSlitHeight; ++y) {
      const float* row = search.others + y * search.pitch + x;
      for (int u = 0; u < kSlitWidth; ++u)
        sums[u] = hn::Add(sums[u], hn::Mul(hn::Set(d, weights[y][u]), hn::LoadU(d, row + u)));
    }
    const auto product = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    const auto score =
        hn::Mul(hn::Mul(product, hn::Set(d, search.inverse_norm)), hn::LoadU(d, search.inverse_norms + x));
    const auto is_wanted = hn::FirstN(d, last + 1 - x);
    hn::StoreU(hn::IfThenElse(is_wanted, score, hn::LoadU(d, scores + x)), d, scores + x);
    best = hn::Max(best, hn::IfThenElse(is_wanted, score, best));
  }
  return hn::GetLane(hn::MaxOfLanes(d, best));
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(correlate_slit_with);

float correlate_slit(const SlitSearch& search, int first, int last, float* scores) {
  return HWY_DYNAMIC_DISPATCH(correlate_slit_with)(search, first, last, scores);
}

}  // namespace vergence
#endif
