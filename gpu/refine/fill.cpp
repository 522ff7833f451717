#include "gpu/refine/fill.h"

#include "gpu/refine/consistent.h"
#include "gpu/refine/rays.h"

namespace vergence {
namespace {

/// The vertex of a parabola leans towards the whole pixel, which cuts every slope into terraces. This curve
/// spreads the fractions evenly again, and leaves 0 and ±0.5 where they are.
VERGENCE_HD inline float even_fraction(float vertex) {
  return 2 * vertex / (1 + 2 * std::fabs(vertex));
}

struct IndexToDisparity {
  ImageView<const int16_t> indices;
  ImageView<const float> offset;
  int min_disparity;
  bool subpixel;
  ImageView<float> disparity;

  VERGENCE_HD void operator()(int x, int y) const {
    disparity(x, y) =
        static_cast<float>(min_disparity + indices(x, y)) + (subpixel ? even_fraction(offset(x, y)) : 0.0F);
  }
};

struct FillOcclusions {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<const uint32_t> consistent;
  FillSettings settings;
  ImageView<float> filled;

  VERGENCE_HD int background_of(int x, int y) const {
    const uint32_t* words = consistent.row(y);
    int word = x / 32;
    uint32_t bits = words[word] & ((1U << x % 32) - 1);
    while (bits == 0 && word > 0) bits = words[--word];
    if (bits != 0) return 32 * word + highest_bit(bits);
    for (word = x / 32; word < consistent.width; ++word) {
      if (words[word] != 0) return 32 * word + lowest_bit(words[word]);
    }
    return x;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const uint8_t kind = classes(x, y);
    if (kind == kOccluded) {
      filled(x, y) = settings.occlusions ? disparity(background_of(x, y), y) : kInvalidDisparity;
    } else {
      filled(x, y) = kind == kConsistent || settings.mismatches ? disparity(x, y) : kInvalidDisparity;
    }
  }
};

}  // namespace

DisparityMap to_disparity(Device& device, const Winners& winners, bool subpixel) {
  DisparityMap disparity(device, winners.left.width(), winners.left.height());
  for_each(device, disparity.width(), disparity.height(),
           IndexToDisparity{winners.left.view(), winners.offset.view(), winners.range.min, subpixel,
                            disparity.writable()});
  return disparity;
}

DisparityMap fill_outliers(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                           const FillSettings& settings) {
  const int width = disparity.width();
  const int height = disparity.height();
  const Bitmap consistent = mark_consistent(device, classes);
  DisparityMap filled(device, width, height);
  for_each(device, width, height,
           FillOcclusions{disparity.view(), classes.view(), consistent.view(), settings, filled.writable()});
  if (!settings.mismatches) return filled;
  if (!device.is_cuda()) {
    fill_mismatches_on_cpu(device, classes.view(), filled.writable());
  } else if constexpr (kBuiltWithCuda) {
    fill_mismatches_on_gpu(device, classes.view(), filled.writable());
  }
  return filled;
}

}  // namespace vergence
