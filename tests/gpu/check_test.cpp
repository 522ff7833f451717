#include "gpu/refine/check.h"

#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

Grid<uint8_t> plain_speckles(const Grid<int16_t>& indices, Grid<uint8_t> classes, int min_size) {
  Grid<uint8_t> visited(indices.width, indices.height);
  indices.each_pixel([&](int start_x, int start_y) {
    if (classes(start_x, start_y) != kConsistent || visited(start_x, start_y)) return;
    std::vector<std::pair<int, int>> patch = {{start_x, start_y}};
    visited(start_x, start_y) = 1;
    for (size_t i = 0; i < patch.size(); ++i) {
      const auto [x, y] = patch[i];
      for (const auto& [u, v] : {std::pair{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (!indices.contains(u, v) || visited(u, v) || classes(u, v) != kConsistent) continue;
        if (std::abs(indices(u, v) - indices(x, y)) > 1) continue;
        visited(u, v) = 1;
        patch.emplace_back(u, v);
      }
    }
    if (std::ssize(patch) >= min_size) return;
    for (const auto& [x, y] : patch) classes(x, y) = kMismatched;
  });
  return classes;
}

}  // namespace

class CheckTest : public DeviceTest {
  Q_OBJECT

  Grid<uint8_t> check(const Grid<int16_t>& left, const Grid<int16_t>& right, DisparityRange range,
                      int tolerance) {
    return to_grid(
        check_left_right(device(), to_image(device(), left), to_image(device(), right), range, tolerance));
  }

  Grid<uint8_t> despeckle(const Grid<int16_t>& indices, const Grid<uint8_t>& classes, int min_size) {
    OutlierMap map = to_image(device(), classes);
    remove_speckles(device(), to_image(device(), indices), min_size, map);
    return to_grid(map);
  }

 private slots:
  void classes_by_hand() {
    // The right pixels point at left columns 0, 1, 4, 5, 4, 5, so nothing sees columns 2 and 3.
    COMPARE_GRIDS(check({{1, 0, 0, 0, 2, 1}}, {{0, 0, 2, 2, 0, 0}}, {0, 3}, 0),
                  {{kOccluded, kConsistent, kOccluded, kOccluded, kConsistent, kMismatched}});
  }

  void classes_match_plain_loops() {
    for (unsigned seed = 0; seed < 60; ++seed) {
      Random random(seed);
      const DisparityRange range{random.between(-20, 10), random.between(1, 30)};
      const int tolerance = random.between(0, 3);
      Grid<int16_t> left(random.between(1, 80), random.between(1, 9));
      Grid<int16_t> right = left;
      left.randomise(random, 0, range.count - 1);
      right.randomise(random, 0, range.count - 1);
      Grid<uint8_t> expected(left.width, left.height);
      left.each_pixel([&](int x, int y) {
        const auto agrees = [&](int i) {
          return right.contains(x - range.min - i, y) &&
                 std::abs(right(x - range.min - i, y) - i) <= tolerance;
        };
        expected(x, y) = agrees(left(x, y)) ? kConsistent : kOccluded;
        if (agrees(left(x, y)) || !right.contains(x - range.min - left(x, y), y)) return;
        for (int i = 0; i < range.count; ++i) {
          if (agrees(i)) expected(x, y) = kMismatched;
        }
      });
      COMPARE_GRIDS(check(left, right, range, tolerance), expected);
    }
  }

  void uniqueness_by_hand() {
    OutlierMap classes = to_image(device(), Grid<uint8_t>{{255, 255, 128}});
    reject_ambiguous(device(), to_image(device(), Grid<float>{{0.25F, 0.2F, 0.1F}}), 0.25F, classes);
    COMPARE_GRIDS(to_grid(classes), {{255, 0, 128}});
  }

  void speckles_by_hand() {
    const Grid<int16_t> indices{{1, 2, 3, 9}, {7, 7, 4, 9}};
    const Grid<uint8_t> trusted = to_grid(all_consistent(device(), 4, 2));
    COMPARE_GRIDS(despeckle(indices, trusted, 2), {{255, 255, 255, 255}, {255, 255, 255, 255}});
    COMPARE_GRIDS(despeckle(indices, trusted, 4), {{255, 255, 255, 0}, {0, 0, 255, 0}});
    COMPARE_GRIDS(despeckle(indices, {{255, 128, 255, 255}, {255, 255, 255, 255}}, 2),
                  {{0, 128, 255, 255}, {255, 255, 255, 255}});
  }

  void speckles_match_a_flood_fill() {
    for (unsigned seed = 0; seed < 60; ++seed) {
      Random random(seed);
      Grid<int16_t> indices(random.one_of({1, 16, 17, 100, 400}), random.one_of({1, 5, 200}));
      indices.randomise(random, 0, random.between(1, 5));
      Grid<uint8_t> classes(indices.width, indices.height);
      for (uint8_t& kind : classes.values)
        kind = random.between(0, 9) > 0 ? kConsistent : random.one_of({kOccluded, kMismatched});
      const int min_size = random.one_of({0, 2, 10, 100, 5000});
      COMPARE_GRIDS(despeckle(indices, classes, min_size), plain_speckles(indices, classes, min_size));
    }
  }
};

VERGENCE_SUITE(CheckTest, "check");

}  // namespace vergence::test

#include "check_test.moc"
