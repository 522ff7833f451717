#include "gpu/prepare/import.h"

#include <bit>

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

template <class Sample>
VERGENCE_HD Sample sample_at(const StridedPixels& pixels, int x, int y, int channel) {
  const auto value = pixels.at<Sample>(x, y, channel);
  if constexpr (std::is_floating_point_v<Sample>) return std::fabs(value) < INFINITY ? value : 0;
  return value;
}

/// How far the values reach to either side of 0. They are kept as the bits of floats, which have the same
/// order as integers.
struct Reach {
  int below;
  int above;
};

template <class Sample>
struct FindReach {
  static constexpr int kRows = 16;

  StridedPixels pixels;
  Reach* reach;

  VERGENCE_HD void operator()(int x, int band) const {
    float least = 0;
    float most = 0;
    for (int y = band * kRows; y < std::min(pixels.height, (band + 1) * kRows); ++y) {
      for (int channel = 0; channel < pixels.channels; ++channel) {
        least = std::min<float>(least, sample_at<Sample>(pixels, x, y, channel));
        most = std::max<float>(most, sample_at<Sample>(pixels, x, y, channel));
      }
    }
    atomic_raise(reach->below, std::bit_cast<int>(std::fabs(least)));
    atomic_raise(reach->above, std::bit_cast<int>(most));
  }
};

template <class Sample>
struct ImportPixel {
  StridedPixels pixels;
  const Reach* reach;
  ImageView<uint16_t> picture;

  VERGENCE_HD uint16_t level_of(Sample value) const {
    if constexpr (sizeof(Sample) == 1) return value * kGreyLevel;
    const double black = -std::bit_cast<float>(reach->below);
    double white = std::bit_cast<float>(reach->above);
    if constexpr (sizeof(Sample) == 2)
      white = (2 << highest_bit(static_cast<uint32_t>(white) | UINT8_MAX)) - 1;
    const double scale = white > black ? UINT16_MAX / (white - black) : 0;
    const float level =
        std::fma(static_cast<float>(value), static_cast<float>(scale), static_cast<float>(-black * scale));
    return static_cast<uint16_t>(std::rint(std::clamp<float>(level, 0, UINT16_MAX)));
  }

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < pixels.channels; ++channel)
      picture(x, y, pixels.channels - 1 - channel) = level_of(sample_at<Sample>(pixels, x, y, channel));
  }
};

template <class Sample>
std::array<Picture, 2> import_samples(Device& device, const std::array<StridedPixels, 2>& views) {
  Buffer<Reach> reach(device, 1);
  if constexpr (sizeof(Sample) > 1) {
    reach.clear();
    for (const StridedPixels& view : views) {
      for_each(device, view.width, divide_up(view.height, FindReach<Sample>::kRows),
               FindReach<Sample>{view, reach.data()});
    }
  }
  const auto import = [&](const StridedPixels& view) {
    Picture picture = Picture::lent(device, view.width, view.height, view.channels);
    for_each(device, view.width, view.height, ImportPixel<Sample>{view, reach.data(), picture.writable()});
    return picture;
  };
  return {import(views[0]), import(views[1])};
}

}  // namespace

std::array<Picture, 2> import_views(Device& device, const std::array<StridedPixels, 2>& views) {
  if (views[0].type == SampleType::UInt8) return import_samples<uint8_t>(device, views);
  if (views[0].type == SampleType::UInt16) return import_samples<uint16_t>(device, views);
  return import_samples<float>(device, views);
}

}  // namespace vergence
