#include "gpu/prepare/shrink.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct ShrunkenBlocks {
  PixelArea area;
  int factor;

  /// Beyond the area, its edge pixel repeats.
  template <class Visit>
  VERGENCE_HD void for_old_pixels(int x, int y, const Visit& visit) const {
    for (int v = y * factor; v < (y + 1) * factor; ++v) {
      for (int u = x * factor; u < (x + 1) * factor; ++u)
        visit(area.x + std::min(u, area.width - 1), area.y + std::min(v, area.height - 1));
    }
  }
};

struct ShrinkPicture : ShrunkenBlocks {
  ImageView<const uint16_t> picture;
  ImageView<uint16_t> shrunken;

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < picture.channels; ++channel) {
      int sum = factor * factor / 2;
      for_old_pixels(x, y, [&](int u, int v) { sum += picture(u, v, channel); });
      shrunken(x, y, channel) = static_cast<uint16_t>(sum / (factor * factor));
    }
  }
};

struct ShrinkMask : ShrunkenBlocks {
  ImageView<const uint8_t> valid;
  ImageView<const uint8_t> ignored;
  ImageView<uint8_t> shrunken;

  VERGENCE_HD void operator()(int x, int y) const {
    bool is_set = true;
    for_old_pixels(x, y, [&](int u, int v) {
      is_set &=
          (valid.data == nullptr || valid(u, v) != 0) && (ignored.data == nullptr || ignored(u, v) == 0);
    });
    shrunken(x, y) = is_set ? UINT8_MAX : 0;
  }
};

}  // namespace

Picture shrink_picture(Device& device, const Picture& picture, PixelArea area, int factor) {
  Picture shrunken(device, divide_up(area.width, factor), divide_up(area.height, factor), picture.channels());
  for_each(device, shrunken.width(), shrunken.height(),
           ShrinkPicture{{area, factor}, picture.view(), shrunken.writable()});
  return shrunken;
}

Image<uint8_t> shrink_mask(Device& device, const Image<uint8_t>& valid, const Image<uint8_t>& ignored,
                           PixelArea area, int factor) {
  Image<uint8_t> shrunken(device, divide_up(area.width, factor), divide_up(area.height, factor));
  for_each(device, shrunken.width(), shrunken.height(),
           ShrinkMask{{area, factor}, valid.view(), ignored.view(), shrunken.writable()});
  return shrunken;
}

}  // namespace vergence
