#include <vector>

#include "gpu/refine/median.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refine/median_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/refine/sort_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

template <int Window>
void median_rows_of(ImageView<const float> disparity, ImageView<float> filtered, int begin, int end) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int pitch = round_up(disparity.width, lanes) + Window - 1;
  std::vector<float> padded(static_cast<size_t>(pitch) * (end - begin + Window - 1));
  for (int row = 0; row < end - begin + Window - 1; ++row) {
    const float* from = disparity.row(clamp_index(begin + row - Window / 2, disparity.height));
    float* first = padded.data() + static_cast<size_t>(row) * pitch;
    std::fill_n(first, Window / 2, from[0]);
    std::fill(std::copy_n(from, disparity.width, first + Window / 2), first + pitch,
              from[disparity.width - 1]);
  }

  const auto invalid = hn::Set(d, kInvalidDisparity);
  std::vector<float> medians(pitch);
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < disparity.width; x += lanes) {
      const float* corner = padded.data() + static_cast<size_t>(y - begin) * pitch + x;
      const auto centre = hn::LoadU(d, corner + Window / 2 * pitch + Window / 2);
      hn::Vec<decltype(d)> values[Window * Window];
      for (int row = 0; row < Window; ++row) {
        for (int column = 0; column < Window; ++column) {
          const auto value = hn::LoadU(d, corner + row * pitch + column);
          values[row * Window + column] = hn::IfThenElse(hn::Eq(value, invalid), centre, value);
        }
      }
      sort_vectors(values);
      hn::StoreU(hn::IfThenElse(hn::Eq(centre, invalid), centre, values[Window * Window / 2]), d,
                 &medians[x]);
    }
    std::copy_n(medians.begin(), disparity.width, filtered.row(y));
  }
}

void median_rows(ImageView<const float> disparity, int window, ImageView<float> filtered, int begin,
                 int end) {
  const std::array bodies{median_rows_of<3>, median_rows_of<5>, median_rows_of<7>, median_rows_of<9>,
                          median_rows_of<11>};
  bodies.at(window / 2 - 1)(disparity, filtered, begin, end);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(median_rows);

DisparityMap median_filter(Device& device, const DisparityMap& disparity, int window) {
  DisparityMap filtered(device, disparity.width(), disparity.height());
  if (!device.is_cuda()) {
    device.parallel_for(disparity.height(), [&](int begin, int end) {
      HWY_DYNAMIC_DISPATCH(median_rows)(disparity.view(), window, filtered.writable(), begin, end);
    });
  } else if constexpr (kBuiltWithCuda) {
    median_on_gpu(device, disparity.view(), window, filtered.writable());
  }
  return filtered;
}

}  // namespace vergence
#endif
