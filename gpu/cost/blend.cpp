#include "gpu/cost/blend.h"

#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct BlendCells {
  VolumeView<uint8_t> cost;
  VolumeView<const uint8_t> other;
  uint16_t share;  ///< In 256ths.

  VERGENCE_HD void operator()(int group, int y) const {
    uint8_t* first = cost.at(0, y) + group * kGroupCells;
    auto own = CellGroup<uint8_t>::load(first);
    const auto others = CellGroup<uint8_t>::load(other.at(0, y) + group * kGroupCells);
    VERGENCE_VECTORISE
    for (int i = 0; i < kGroupCells; ++i)
      own.cells[i] = static_cast<uint16_t>(own.cells[i] * (256 - share) + others.cells[i] * share + 128) >> 8;
    own.store(first);
  }
};

}  // namespace

void blend_costs(Device& device, CostVolume& cost, const CostVolume& other, float share) {
  const VolumeShape& shape = cost.shape();
  for_each(device, shape.width * shape.stride / kGroupCells, shape.height,
           BlendCells{cost.writable(), other.view(), static_cast<uint16_t>(std::lround(256 * share))});
}

}  // namespace vergence
