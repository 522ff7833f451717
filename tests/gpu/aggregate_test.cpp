#include "gpu/aggregate/aggregate.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

template <class Cell>
Grid<Cell> plain_pass(const Grid<Cell>& costs, const Grid<uint8_t>& left, const Grid<uint8_t>& right,
                      int min_disparity) {
  Grid<Cell> means = costs;
  costs.each_cell([&](int x, int y, int index) {
    const int match = x - min_disparity - index;
    const auto arm = [&](int row, Arm which) {
      return std::min<int>(left.clamped(x, row, which),
                           right.contains(match, 0) ? right.clamped(match, row, which) : kMaxArm);
    };
    int sum = 0;
    int count = 0;
    for (int v = y - arm(y, kUpArm); v <= y + arm(y, kDownArm); ++v) {
      for (int u = x - arm(v, kLeftArm); u <= x + arm(v, kRightArm); ++u, ++count)
        sum += costs.clamped(u, v, index);
    }
    means(x, y, index) = std::nearbyint(static_cast<float>(sum) / static_cast<float>(count));
  });
  return means;
}

}  // namespace

class AggregateTest : public DeviceTest {
  Q_OBJECT

  template <class Cell>
  void compare_with_plain_loops(int largest) {
    for (unsigned seed = 0; seed < 30; ++seed) {
      Random random(seed);
      const ArmSettings settings{random.one_of({10, 25, 255}), random.one_of({1, 1, 2, 3, 4, 15, kMaxArm})};
      const DisparityRange range{random.between(-10, 10),
                                 settings.max_arm > 4 ? 3 : random.one_of({1, 33, 70})};
      Grid<uint16_t> grey(random.one_of({1, 2, 19, 75}), random.one_of({1, 8, 9, 70}));
      const Picture left = to_image(device(), grey.randomise(random, 0, 30, kGreyLevel));
      const Picture right = to_image(device(), grey.randomise(random, 0, 30, kGreyLevel));
      Grid<Cell> expected(grey.width, grey.height, range.count);
      const auto costs = to_volume(
          device(), expected.randomise(random, random.one_of({0, largest - 1}), largest), range.min);
      const int passes = random.between(1, 3);
      for (int pass = 0; pass < passes; ++pass) {
        expected = plain_pass(expected, to_grid(find_arms(device(), left, settings)),
                              to_grid(find_arms(device(), right, settings)), range.min);
      }
      COMPARE_GRIDS(to_grid(aggregate(device(), costs, left, right, settings, passes)), expected);
    }
  }

 private slots:
  void arms_by_hand() {
    Grid<uint16_t> grey{{50, 59, 41, 60, 0, 0}};
    for (uint16_t& level : grey.values) level *= kGreyLevel;
    QCOMPARE(find_arms(device(), to_image(device(), grey), {10, 4}).download(),
             (std::vector<uint8_t>{1,      1, 2, 2, 1, 1, /**/ 2, 2, 1, 1, 1, 1,
                                   /**/ 1, 1, 1, 1, 1, 1, /**/ 1, 1, 1, 1, 1, 1}));
  }

  void means_by_hand() {
    const auto costs = to_volume(device(), Grid<uint8_t>{{0, 0, 60, 0, 0}});
    const Picture flat = to_image(device(), Grid<uint16_t>(5, 1));
    const Picture striped = to_image(device(), Grid<uint16_t>{{0, 20000, 40000, 60000, 10000}});
    COMPARE_GRIDS(to_grid(aggregate(device(), costs, flat, flat, {20, 1}, 1)), {{0, 20, 20, 20, 0}});
    COMPARE_GRIDS(to_grid(aggregate(device(), costs, flat, flat, {20, 2}, 1)), {{15, 15, 12, 15, 15}});
    COMPARE_GRIDS(to_grid(aggregate(device(), costs, flat, striped, {20, 2}, 1)), {{0, 20, 20, 20, 0}});
    COMPARE_GRIDS(to_grid(box_mean(device(), costs, striped, 2)), {{15, 15, 12, 15, 15}});
  }

  void narrow_costs_match_plain_loops() { compare_with_plain_loops<uint8_t>(UINT8_MAX); }
  void wide_costs_match_plain_loops() { compare_with_plain_loops<uint16_t>(INT16_MAX); }
};

VERGENCE_SUITE(AggregateTest, "aggregate");

}  // namespace vergence::test

#include "aggregate_test.moc"
