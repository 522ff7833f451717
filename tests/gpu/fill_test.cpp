#include "gpu/refine/fill.h"

#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

float plain_background(const Grid<float>& disparity, const Grid<uint8_t>& classes, int x, int y) {
  for (const int step : {-1, 1}) {
    for (int at = x; classes.contains(at, y); at += step) {
      if (classes(at, y) == kConsistent) return disparity(at, y);
    }
  }
  return disparity(x, y);
}

float plain_ray_median(const Grid<float>& disparity, const Grid<uint8_t>& classes, int x, int y) {
  std::vector<float> found;
  for (int ray = 0; ray < 25; ++ray) {
    const int dx = ray % 5 - 2;
    const int dy = ray / 5 - 2;
    if (std::max(std::abs(dx), std::abs(dy)) != 2) continue;
    for (int step = 1; step <= kRayReach && classes.contains(x + step * dx / 2, y + step * dy / 2); ++step) {
      if (classes(x + step * dx / 2, y + step * dy / 2) == kMismatched) continue;
      found.push_back(disparity(x + step * dx / 2, y + step * dy / 2));
      break;
    }
  }
  std::ranges::sort(found);
  return found.empty() ? disparity(x, y) : found[(found.size() - 1) / 2];
}

}  // namespace

class FillTest : public DeviceTest {
  Q_OBJECT

  Grid<float> fill(const Grid<float>& disparity, const Grid<uint8_t>& classes, FillSettings settings = {}) {
    return to_grid(
        fill_outliers(device(), to_image(device(), disparity), to_image(device(), classes), settings));
  }

 private slots:
  void disparity_by_hand() {
    Winners winners;
    winners.range = {-5, 10};
    winners.left = to_image(device(), Grid<int16_t>{{1, 8}});
    winners.offset = to_image(device(), Grid<float>{{0.25F, -0.5F}});
    COMPARE_GRIDS(to_grid(to_disparity(device(), winners, true)), {{-4 + 1 / 3.0F, 2.5F}});
    COMPARE_GRIDS(to_grid(to_disparity(device(), winners, false)), {{-4, 3}});
  }

  void occlusions_by_hand() {
    COMPARE_GRIDS(fill({{9, 2, 9, 9, 7}}, {{128, 255, 128, 128, 255}}), {{2, 2, 2, 2, 7}});
    COMPARE_GRIDS(fill({{4, 5}}, {{128, 128}}), {{4, 5}});
  }

  void mismatches_by_hand() {
    // The pixels beside the centre are each hit by three rays, and the corners by one.
    const Grid<uint8_t> classes{{255, 255, 255}, {255, 0, 255}, {255, 255, 255}};
    QCOMPARE(fill({{9, 1, 9}, {2, 50, 3}, {9, 4, 9}}, classes)(1, 1), 3.0F);
  }

  void unfilled_classes_are_invalid() {
    constexpr float kHole = kInvalidDisparity;
    COMPARE_GRIDS(fill({{1, 2, 3}}, {{255, 128, 0}}, {false, false}), {{1, kHole, kHole}});
    COMPARE_GRIDS(fill({{1, 2, 3}}, {{255, 128, 0}}, {true, false}), {{1, 1, kHole}});
    COMPARE_GRIDS(fill({{1, 2, 3}}, {{255, 0, 128}}, {false, true}), {{1, 1, kHole}});
  }

  void matches_plain_loops() {
    for (unsigned seed = 0; seed < 40; ++seed) {
      Random random(seed);
      Grid<float> disparity(random.one_of({1, 32, 33, 150}), random.one_of({1, 9, 80}));
      disparity.randomise(random, -50, 50);
      Grid<uint8_t> classes(disparity.width, disparity.height);
      const int rarity = random.one_of({1, 5, 300});
      const PixelClass common = random.one_of({kOccluded, kMismatched, kConsistent});
      for (uint8_t& kind : classes.values) {
        kind = random.between(0, rarity) > 0 ? common : random.one_of({kOccluded, kMismatched, kConsistent});
      }
      Grid<float> expected = disparity;
      classes.each_pixel([&](int x, int y) {
        if (classes(x, y) == kOccluded) expected(x, y) = plain_background(disparity, classes, x, y);
      });
      classes.each_pixel([&](int x, int y) {
        if (classes(x, y) == kMismatched) expected(x, y) = plain_ray_median(expected, classes, x, y);
      });
      COMPARE_GRIDS(fill(disparity, classes), expected);
    }
  }
};

VERGENCE_SUITE(FillTest, "fill");

}  // namespace vergence::test

#include "fill_test.moc"
