#include "gpu/prepare/equalize.h"

#include "gpu/prepare/prepare.h"
#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// The histogram is a square of this side, by a level's upper and lower byte, to be summed in two short
/// steps.
constexpr int kByteValues = 256;

struct CountLevels {
  ImageView<const uint16_t> grey;
  int* counts;

  VERGENCE_HD void operator()(int x, int y) const { atomic_add(counts[grey(x, y)], 1); }
};

struct AccumulateRows {
  ImageView<int> counts;

  VERGENCE_HD void operator()(int row, int /*y*/) const {
    for (int column = 1; column < kByteValues; ++column) counts(column, row) += counts(column - 1, row);
  }
};

struct MakeCurve {
  ImageView<const int> counts;
  int64_t pixels;
  ImageView<uint16_t> curve;

  VERGENCE_HD void operator()(int column, int row) const {
    int64_t at_most = counts(column, row);
    for (int earlier = 0; earlier < row; ++earlier) at_most += counts(kByteValues - 1, earlier);
    curve(column, row) = at_most * UINT16_MAX / pixels;
  }
};

struct ApplyCurve {
  ImageView<const uint16_t> picture;
  const uint16_t* curve;
  ImageView<uint16_t> mapped;

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < picture.channels; ++channel)
      mapped(x, y, channel) = curve[picture(x, y, channel)];
  }
};

}  // namespace

Picture equalize(Device& device, const Picture& picture) {
  const Picture grey = to_grey(device, picture);
  Image<int> counts(device, kByteValues, kByteValues);
  Image<uint16_t> curve(device, kByteValues, kByteValues);
  Picture mapped(device, picture.width(), picture.height(), picture.channels());
  counts.clear();
  for_each(device, grey.width(), grey.height(), CountLevels{grey.view(), counts.data()});
  for_each(device, kByteValues, 1, AccumulateRows{counts.writable()});
  for_each(device, kByteValues, kByteValues,
           MakeCurve{counts.view(), static_cast<int64_t>(grey.size()), curve.writable()});
  for_each(device, grey.width(), grey.height(), ApplyCurve{picture.view(), curve.data(), mapped.writable()});
  return mapped;
}

}  // namespace vergence
