#include "gpu/prepare/prepare.h"

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct Luma {
  ImageView<const uint16_t> picture;
  ImageView<uint16_t> grey;

  VERGENCE_HD void operator()(int x, int y) const {
    grey(x, y) =
        picture.channels == 1 ? picture(x, y) : luma(picture(x, y, 0), picture(x, y, 1), picture(x, y, 2));
  }
};

struct Moments {
  int64_t sum;
  int64_t squares;
};

constexpr int kMomentTotals = 128;

struct SumColumn {
  static constexpr int kRows = 32;

  ImageView<const uint16_t> grey;
  Moments* totals;  ///< Several, so that threads do not queue for one.

  VERGENCE_HD void operator()(int x, int band) const {
    Moments moments{};
    VERGENCE_UNROLL_BY_8
    for (int y = band * kRows; y < std::min(grey.height, (band + 1) * kRows); ++y) {
      moments.sum += grey(x, y);
      moments.squares += int64_t{grey(x, y)} * grey(x, y);
    }
    atomic_add(totals[x % kMomentTotals].sum, moments.sum);
    atomic_add(totals[x % kMomentTotals].squares, moments.squares);
  }
};

struct FinishMoments {
  const Moments* totals;
  double pixels;
  GreyMoments* moments;

  VERGENCE_HD void operator()(int /*x*/, int /*y*/) const {
    Moments total{};
    VERGENCE_UNROLL_BY_8
    for (int i = 0; i < kMomentTotals; ++i)
      total = {total.sum + totals[i].sum, total.squares + totals[i].squares};
    const double mean = static_cast<double>(total.sum) / pixels;
    *moments = {mean, std::sqrt(std::max(0.0, static_cast<double>(total.squares) / pixels - mean * mean))};
  }
};

template <class T>
struct Mirror {
  ImageView<const T> image;
  ImageView<T> mirrored;

  // The planes lie under one another, so they flip as one tall image.
  VERGENCE_HD void operator()(int x, int y) const { mirrored(x, y) = image(image.width - 1 - x, y); }
};

}  // namespace

Picture to_grey(Device& device, const Picture& picture) {
  Picture grey(device, picture.width(), picture.height());
  for_each(device, grey.width(), grey.height(), Luma{picture.view(), grey.writable()});
  return grey;
}

Buffer<GreyMoments> grey_moments(Device& device, const Picture& grey) {
  Buffer<Moments> columns(device, kMomentTotals);
  columns.clear();
  for_each(device, grey.width(), divide_up(grey.height(), SumColumn::kRows),
           SumColumn{grey.view(), columns.data()});
  Buffer<GreyMoments> moments(device, 1);
  for_each(device, 1, 1, FinishMoments{columns.data(), static_cast<double>(grey.size()), moments.data()});
  return moments;
}

template <class T>
Image<T> mirror(Device& device, const Image<T>& image) {
  Image<T> mirrored(device, image.width(), image.height(), image.channels());
  for_each(device, image.width(), image.height() * image.channels(),
           Mirror<T>{image.view(), mirrored.writable()});
  return mirrored;
}

template Picture mirror(Device&, const Picture&);
template Image<int16_t> mirror(Device&, const Image<int16_t>&);

}  // namespace vergence
