#include "gpu/cost/absolute_difference.h"

#include "gpu/aggregate/aggregate.h"
#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

using Group = CellGroup<uint8_t>;

struct GreyPair {
  ImageView<const uint16_t> left;
  ImageView<const uint16_t> right;

  /// In 8-bit grey levels.
  VERGENCE_HD int difference(int x, int match, int y) const {
    return (std::abs(left(x, y) - right(clamp_index(match, right.width), y)) + kGreyLevel / 2) / kGreyLevel;
  }
};

/// Sets every cell to `rule(x, match, y, cell)`.
template <class Rule>
struct RewriteCells {
  VolumeView<uint8_t> volume;
  Rule rule;

  VERGENCE_HD void operator()(int group, int y) const {
    const int x = group * kGroupCells / volume.stride;
    const int index = group * kGroupCells - x * volume.stride;
    Group cells = Rule::kReadsCell ? Group::load(volume.at(x, y) + index) : Group{};
    for (int i = 0; i < kGroupCells; ++i)
      cells.cells[i] = rule(x, x - volume.range.min - index - i, y, cells.cells[i]);
    cells.store(volume.at(x, y) + index);
  }
};

template <class Rule>
void rewrite_cells(Device& device, CostVolume& volume, const Rule& rule) {
  const VolumeShape& shape = volume.shape();
  for_each(device, shape.width * shape.stride / kGroupCells, shape.height,
           RewriteCells<Rule>{volume.writable(), rule});
}

struct PixelDifference {
  static constexpr bool kReadsCell = false;
  GreyPair pair;

  VERGENCE_HD int operator()(int x, int match, int y, int /*cell*/) const {
    return pair.difference(x, match, y);
  }
};

struct ScaleDifference {
  static constexpr bool kReadsCell = true;
  ImageView<const uint16_t> right;
  int scale;  ///< In 65536ths.
  int cap;

  VERGENCE_HD int operator()(int /*x*/, int match, int /*y*/, int mean) const {
    return std::min(cap, right.has_column(match) ? (mean * scale + 0x8000) >> 16 : int{kOutsideCost});
  }
};

struct MixWithCensus {
  static constexpr bool kReadsCell = true;
  GreyPair pair;
  ImageView<const uint16_t> terms;  ///< In 256ths. Row 0 is by census cost, and row 1 by grey difference.
  int cap;

  VERGENCE_HD int operator()(int x, int match, int y, int census) const {
    const int cost = (terms(census, 0) + terms(pair.difference(x, match, y), 1) + 128) >> 8;
    return std::min(cap, pair.right.has_column(match) ? cost : int{kOutsideCost});
  }
};

}  // namespace

CostVolume ad_cost(Device& device, const Picture& left_grey, const Picture& right_grey, DisparityRange range,
                   AdSettings settings, int cap) {
  CostVolume cost(device, {left_grey.width(), left_grey.height(), range});
  rewrite_cells(device, cost, PixelDifference{{left_grey.view(), right_grey.view()}});
  if (settings.window > 1) cost = box_mean(device, cost, left_grey, settings.window / 2);
  rewrite_cells(device, cost,
                ScaleDifference{right_grey.view(), divide_up(kMaxCost << 16, settings.limit), cap});
  return cost;
}

CostVolume ad_census_cost(Device& device, const Picture& left_grey, const Picture& right_grey,
                          DisparityRange range, const AdCensusSettings& settings, int cap) {
  constexpr int kValues = 256;
  const auto term = [](double cost, double lambda) {
    return std::lround(128 * kMaxCost * (1 - std::exp(-cost / lambda)));
  };
  std::vector<uint16_t> host_terms(2 * kValues);
  for (int i = 0; i < kValues; ++i) {
    host_terms[i] = term(static_cast<double>(i) * settings.window.bits() / kMaxCost, settings.census_lambda);
    host_terms[kValues + i] = term(i, settings.ad_lambda);
  }
  Image<uint16_t> terms(device, kValues, 2);
  terms.upload(host_terms.data());

  CostVolume cost = census_cost(device, left_grey, right_grey, range, settings.window, kMaxCost);
  rewrite_cells(device, cost, MixWithCensus{{left_grey.view(), right_grey.view()}, terms.view(), cap});
  return cost;
}

}  // namespace vergence
