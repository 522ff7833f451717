#include "gpu/refine/median.h"

#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class MedianTest : public DeviceTest {
  Q_OBJECT

  Grid<float> median(const Grid<float>& disparity, int window) {
    return to_grid(median_filter(device(), to_image(device(), disparity), window));
  }

 private slots:
  void by_hand() {
    COMPARE_GRIDS(median({{1, 9, 2, 3, -7}}, 3), {{1, 2, 3, 2, -7}});
    COMPARE_GRIDS(median({{kInvalidDisparity, 5, kInvalidDisparity}}, 3),
                  {{kInvalidDisparity, 5, kInvalidDisparity}});
  }

  void matches_sorting() {
    for (unsigned seed = 0; seed < 40; ++seed) {
      Random random(seed);
      const int window = 3 + 2 * static_cast<int>(seed % 5);
      Grid<float> disparity(random.one_of({1, 7, 8, 45}), random.one_of({1, 4, 40}));
      disparity.randomise(random, -99, 99);
      for (float& value : disparity.values) value = random.between(0, 9) == 0 ? kInvalidDisparity : value / 4;
      Grid<float> expected = disparity;
      disparity.each_pixel([&](int x, int y) {
        if (disparity(x, y) == kInvalidDisparity) return;
        std::vector<float> values;
        for (int i = 0; i < window * window; ++i) {
          const float value = disparity.clamped(x + i % window - window / 2, y + i / window - window / 2);
          values.push_back(value == kInvalidDisparity ? disparity(x, y) : value);
        }
        std::ranges::sort(values);
        expected(x, y) = values[values.size() / 2];
      });
      COMPARE_GRIDS(median(disparity, window), expected);
    }
  }
};

VERGENCE_SUITE(MedianTest, "median");

}  // namespace vergence::test

#include "median_test.moc"
