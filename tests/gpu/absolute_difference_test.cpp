#include "gpu/cost/absolute_difference.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class AbsoluteDifferenceTest : public DeviceTest {
  Q_OBJECT

  Picture levels(Grid<uint16_t> grey) {
    for (uint16_t& level : grey.values) level *= kGreyLevel;
    return to_image(device(), grey);
  }

 private slots:
  void ad_by_hand() {
    const Picture left = levels({{10, 20, 90}});
    const Picture right = levels({{10, 30, 30}});
    COMPARE_GRIDS(to_grid(ad_cost(device(), left, right, {0, 2}, {1, 21}, kMaxCost)),
                  cost_row<uint8_t>({{0, kOutsideCost}, {30, 30}, {63, 63}}));
    // The differences 0, 10 and 60 have the means 3, 23 and 43.
    COMPARE_GRIDS(to_grid(ad_cost(device(), left, right, {0, 1}, {3, 63}, 40)), {{3, 23, 40}});
  }

  void ad_census_by_hand() {
    // The census distances are 3, 6 and 3 bits, and the differences 20, 0 and 20 levels.
    const CostVolume cost = ad_census_cost(device(), levels({{10, 20, 30}}), levels({{30, 20, 10}}), {0, 1},
                                           {{3, 3}, 3, 10}, kMaxCost);
    COMPARE_GRIDS(to_grid(cost), {{47, 27, 47}});
  }

  void ad_census_follows_its_formula() {
    Random random(1);
    Grid<uint16_t> left(37, 5);
    Grid<uint16_t> right = left;
    const Picture left_grey = to_image(device(), left.randomise(random, 0, 40, kGreyLevel));
    const Picture right_grey = to_image(device(), right.randomise(random, 0, 40, kGreyLevel));
    const DisparityRange range{-9, 41};
    Grid<uint8_t> expected = to_grid(census_cost(device(), left_grey, right_grey, range, {}, kMaxCost));
    expected.each_cell([&](int x, int y, int index) {
      const int match = x - range.min - index;
      if (!right.contains(match, y)) return;
      const double difference = std::abs(left(x, y) - right(match, y)) / double{kGreyLevel};
      expected(x, y, index) =
          std::lround(31.5 * (2 - std::exp(-expected(x, y, index) / 30.0) - std::exp(-difference / 10)));
    });
    COMPARE_GRIDS(to_grid(ad_census_cost(device(), left_grey, right_grey, range, {}, kMaxCost)), expected, 1);
  }
};

VERGENCE_SUITE(AbsoluteDifferenceTest, "absolute_difference");

}  // namespace vergence::test

#include "absolute_difference_test.moc"
