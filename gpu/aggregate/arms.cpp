#include "gpu/aggregate/arms.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct GrowArms {
  ImageView<const uint16_t> grey;
  ArmSettings settings;
  ImageView<uint8_t> arms;

  VERGENCE_HD uint8_t grow(int x, int y, int dx, int dy) const {
    int length = 1;
    for (; length < settings.max_arm; ++length) {
      const int next_x = x + (length + 1) * dx;
      const int next_y = y + (length + 1) * dy;
      if (!grey.contains(next_x, next_y) ||
          std::abs(grey(next_x, next_y) - grey(x, y)) >= settings.threshold * kGreyLevel)
        break;
    }
    return length;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    arms(x, y, kLeftArm) = grow(x, y, -1, 0);
    arms(x, y, kRightArm) = grow(x, y, 1, 0);
    arms(x, y, kUpArm) = grow(x, y, 0, -1);
    arms(x, y, kDownArm) = grow(x, y, 0, 1);
  }
};

}  // namespace

Image<uint8_t> find_arms(Device& device, const Picture& grey, ArmSettings settings) {
  Image<uint8_t> arms(device, grey.width(), grey.height(), 4);
  for_each(device, grey.width(), grey.height(), GrowArms{grey.view(), settings, arms.writable()});
  return arms;
}

}  // namespace vergence
