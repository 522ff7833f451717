#include "gpu/sequence/frame.h"

#include "gpu/prepare/prepare.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct UnitLuma {
  ImageView<const uint16_t> picture;
  ImageView<float> grey;

  VERGENCE_HD void operator()(int x, int y) const {
    const uint16_t level =
        picture.channels == 1 ? picture(x, y) : luma(picture(x, y, 0), picture(x, y, 1), picture(x, y, 2));
    grey(x, y) = static_cast<float>(level) * (1.0F / UINT16_MAX);
  }
};

}  // namespace

FlowPyramid make_luma_pyramid(Device& device, const Picture& picture) {
  Image<float> grey(device, picture.width(), picture.height());
  for_each(device, grey.width(), grey.height(), UnitLuma{picture.view(), grey.writable()});
  return make_flow_pyramid(device, grey);
}

}  // namespace vergence
