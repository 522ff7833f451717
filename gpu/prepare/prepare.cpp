#include "gpu/prepare/prepare.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct Luma {
  ImageView<const uint16_t> picture;
  ImageView<uint16_t> grey;

  VERGENCE_HD void operator()(int x, int y) const {
    // The weights sum to 256, so a grey image saved as colour comes out unchanged.
    grey(x, y) = picture.channels == 1
                     ? picture(x, y)
                     : (77 * picture(x, y, 0) + 150 * picture(x, y, 1) + 29 * picture(x, y, 2) + 128) >> 8;
  }
};

}  // namespace

Picture to_grey(Device& device, const Picture& picture) {
  Picture grey(device, picture.width(), picture.height());
  for_each(device, grey.width(), grey.height(), Luma{picture.view(), grey.writable()});
  return grey;
}

}  // namespace vergence
