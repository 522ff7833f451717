#include "gpu/cost/census.h"

#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

int plain_hamming(const Grid<uint16_t>& left, const Grid<uint16_t>& right, CensusWindow window, int x,
                  int match, int y) {
  int distance = 0;
  for (int dy = -window.height / 2; dy <= window.height / 2; ++dy) {
    for (int dx = -window.width / 2; dx <= window.width / 2; ++dx) {
      distance += (left.clamped(x + dx, y + dy) < left(x, y)) !=
                  (right.clamped(match + dx, y + dy) < right(match, y));
    }
  }
  return distance;
}

}  // namespace

class CensusTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void descriptor_by_hand() {
    const Grid<uint16_t> grey{{1, 9, 5}, {65535, 5, 4}, {0, 40000, 3}};
    const auto bits = to_grid(census_transform(device(), to_image(device(), grey), {3, 3}));
    QCOMPARE(bits(1, 1), 0b10110001U);
    QCOMPARE(bits(2, 0), 0b11000000U);  // The border repeats: 9 5 5 / 9 · 5 / 5 4 4.
  }

  void cost_by_hand() {
    // In a single row, a darker neighbour sets the three bits of its column.
    const Picture left = to_image(device(), Grid<uint16_t>{{1, 2, 3}});
    const Picture right = to_image(device(), Grid<uint16_t>{{3, 2, 1}});
    COMPARE_GRIDS(to_grid(census_cost(device(), left, right, {0, 2}, {3, 3}, kMaxCost)),
                  cost_row<uint8_t>({{24, kOutsideCost}, {47, 47}, {24, 47}}));
    COMPARE_GRIDS(to_grid(census_cost(device(), left, right, {-1, 1}, {3, 3}, 15)),
                  cost_row<uint8_t>({{15}, {15}, {15}}));
  }

  void matches_plain_loops() {
    for (unsigned seed = 0; seed < 60; ++seed) {
      Random random(seed);
      const CensusWindow window{2 * random.between(1, 5) + 1, 2 * random.between(1, 5) + 1};
      const DisparityRange range = random.range();
      const int cap = random.one_of({kMaxCost, 24, 10});
      Grid<uint16_t> left(random.one_of({1, 2, 15, 33, 90}), random.one_of({1, 3, 11}));
      Grid<uint16_t> right = left;
      left.randomise(random, 0, 15, 4369);
      right.randomise(random, 0, 15, 4369);

      const int scale = static_cast<int>(std::lround(kMaxCost * 256.0 / window.bits()));
      Grid<uint8_t> expected(left.width, left.height, range.count);
      expected.each_cell([&](int x, int y, int index) {
        const int match = x - range.min - index;
        const int cost = right.contains(match, y)
                             ? (plain_hamming(left, right, window, x, match, y) * scale + 128) / 256
                             : kOutsideCost;
        expected(x, y, index) = std::min(cap, cost);
      });
      COMPARE_GRIDS(to_grid(census_cost(device(), to_image(device(), left), to_image(device(), right), range,
                                        window, cap)),
                    expected);
    }
  }
};

VERGENCE_SUITE(CensusTest, "census");

}  // namespace vergence::test

#include "census_test.moc"
