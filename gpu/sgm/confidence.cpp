#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"
#include "gpu/sgm/sgm.h"

namespace vergence {
namespace {

struct RateWinners {
  VolumeView<const uint16_t> sums;
  ImageView<const int16_t> winners;
  ImageView<float> confidence;

  VERGENCE_HD void operator()(int x, int y) const {
    const uint16_t* costs = sums.at(x, y);
    const int winner = winners(x, y);
    int rival = INT32_MAX;
    for (int first = 0; first < sums.range.count; first += kGroupCells) {
      const auto group = CellGroup<uint16_t>::load(costs + first);
      const bool all_are_rivals =
          first + kGroupCells <= sums.range.count && (first > winner + 1 || first + kGroupCells < winner);
      for (int i = 0; i < kGroupCells; ++i) {
        const bool is_rival =
            all_are_rivals || (first + i < sums.range.count && std::abs(first + i - winner) > 1);
        rival = std::min(rival, is_rival ? group.cells[i] : INT32_MAX);
      }
    }
    confidence(x, y) =
        confidence_of(costs[winner], rival == INT32_MAX ? INFINITY : static_cast<float>(rival));
  }
};

}  // namespace

Image<float> rate_winners(Device& device, const SumVolume& sums, const Image<int16_t>& winners) {
  Image<float> confidence(device, winners.width(), winners.height());
  for_each(device, winners.width(), winners.height(),
           RateWinners{sums.view(), winners.view(), confidence.writable()});
  return confidence;
}

}  // namespace vergence
