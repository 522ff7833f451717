#include "gpu/refine/discontinuity.h"
#include "gpu/refine/guided_median.h"
#include "gpu/refine/smooth.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

Grid<float> random_map_with_holes(Random& random) {
  Grid<float> map(random.one_of({1, 16, 37}), random.one_of({1, 21}));
  for (float& value : map.values)
    value = random.between(0, 9) == 0 ? kInvalidDisparity : static_cast<float>(random.between(-40, 40)) / 4;
  return map;
}

/// Each valid pixel within the radius, with `weight(dx, dy)`.
template <class Weight>
std::vector<std::pair<float, double>> weighed_neighbours(const Grid<float>& map, int x, int y, int radius,
                                                         const Weight& weight) {
  std::vector<std::pair<float, double>> neighbours;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (map.contains(x + dx, y + dy) && map(x + dx, y + dy) != kInvalidDisparity)
        neighbours.emplace_back(map(x + dx, y + dy), weight(dx, dy));
    }
  }
  return neighbours;
}

float plain_weighted_median(std::vector<std::pair<float, double>> neighbours) {
  std::ranges::sort(neighbours);
  double balance = 0;
  for (const auto& [value, weight] : neighbours) balance -= weight;
  for (const auto& [value, weight] : neighbours) {
    balance += 2 * weight;
    if (balance >= 0) return value;
  }
  return kInvalidDisparity;
}

float plain_weighted_mean(const std::vector<std::pair<float, double>>& neighbours) {
  double sum = 0;
  double total = 0;
  for (const auto& [value, weight] : neighbours) {
    sum += weight * value;
    total += weight;
  }
  return static_cast<float>(sum / total);
}

}  // namespace

class FiltersTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void discontinuities_by_hand() {
    const SumVolume sums =
        to_volume(device(), cost_row<uint16_t>({{9, 9, 1}, {5, 9, 4}, {5, 9, 4}, {1, 9, 9}}), 10);
    const DisparityMap disparity = to_image(device(), Grid<float>{{10, 10, 12.25F, 12}});
    COMPARE_GRIDS(to_grid(adjust_discontinuities(device(), disparity, sums, 0.5F)),
                  {{10, 12.25F, 12.25F, 12}});
    COMPARE_GRIDS(to_grid(adjust_discontinuities(device(), disparity, sums, 1.2F)), to_grid(disparity));
    const DisparityMap holed = to_image(device(), Grid<float>{{10, kInvalidDisparity, 12, 12}});
    COMPARE_GRIDS(to_grid(adjust_discontinuities(device(), holed, sums, 0.5F)), to_grid(holed));
  }

  void the_guided_median_moves_an_edge_onto_the_images() {
    const Picture guide = to_image(device(), Grid<uint16_t>{{0, 0, 0, 60000, 60000, 60000, 60000}});
    const DisparityMap disparity = to_image(device(), Grid<float>{{1, 1, 1, 1, 9, 9, 9}});
    COMPARE_GRIDS(to_grid(guided_median(device(), disparity, guide, 5, 15)), {{1, 1, 1, 9, 9, 9, 9}});
  }

  void the_guided_median_matches_sorting() {
    for (unsigned seed = 0; seed < 30; ++seed) {
      Random random(seed);
      const Grid<float> map = random_map_with_holes(random);
      Grid<uint16_t> guide(map.width, map.height, random.one_of({1, 3}));
      guide.randomise(random, 0, 60, kGreyLevel);
      const int radius = random.between(1, kMaxGuidedWindow / 2);
      Grid<float> expected = map;
      map.each_pixel([&](int x, int y) {
        const auto weight = [&](int dx, int dy) {
          double distance = 0;
          for (int c = 0; c < guide.layers; ++c)
            distance += std::abs(guide(x + dx, y + dy, c) - guide(x, y, c));
          return std::round(4096 * std::exp(-distance / (kGreyLevel * guide.layers * 15)));
        };
        if (map(x, y) != kInvalidDisparity)
          expected(x, y) = plain_weighted_median(weighed_neighbours(map, x, y, radius, weight));
      });
      COMPARE_GRIDS(to_grid(guided_median(device(), to_image(device(), map), to_image(device(), guide),
                                          2 * radius + 1, 15)),
                    expected);
    }
  }

  void smoothing_by_hand() {
    // The neighbour weighs exp(−½) = 0.6065, and the far pixel nothing.
    const DisparityMap disparity = to_image(device(), Grid<float>{{0, 1, 50}});
    COMPARE_GRIDS(to_grid(smooth(device(), disparity, Smoothing::Threshold, 1, 2)), {{0.3775F, 0.6225F, 50}},
                  1e-4);
    COMPARE_GRIDS(to_grid(smooth(device(), disparity, Smoothing::Bilateral, 1, 1)), {{0.2689F, 0.7311F, 50}},
                  1e-3);
  }

  void smoothing_follows_its_formulas() {
    for (unsigned seed = 0; seed < 20; ++seed) {
      Random random(seed);
      const Grid<float> map = random_map_with_holes(random);
      const Smoothing form = seed % 2 == 0 ? Smoothing::Threshold : Smoothing::Bilateral;
      const int sigma = random.between(1, 4);
      Grid<float> expected = map;
      map.each_pixel([&](int x, int y) {
        const auto weight = [&](int dx, int dy) {
          const double difference = std::abs(map(x + dx, y + dy) - map(x, y));
          return std::exp((dx * dx + dy * dy) / (-2.0 * sigma * sigma)) *
                 (form == Smoothing::Bilateral ? std::exp(-difference * difference / 8) : difference <= 2);
        };
        if (map(x, y) != kInvalidDisparity)
          expected(x, y) = plain_weighted_mean(weighed_neighbours(map, x, y, 3 * sigma, weight));
      });
      COMPARE_GRIDS(to_grid(smooth(device(), to_image(device(), map), form, static_cast<float>(sigma), 2)),
                    expected, form == Smoothing::Bilateral ? 0.05 : 1e-4);
    }
  }
};

VERGENCE_SUITE(FiltersTest, "filters");

}  // namespace vergence::test

#include "filters_test.moc"
