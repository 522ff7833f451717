#include "gpu/sgm/sgm.h"

#include "gpu/sgm/half_paths.h"
#include "gpu/sgm/path_plan.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

struct SgmCase {
  Grid<uint8_t> cost;
  Grid<uint16_t> left;
  Grid<uint16_t> right;
  int min_disparity = 0;
  SgmSettings settings{};
};

SgmCase random_sgm_case(unsigned seed) {
  Random random(seed);
  const DisparityRange range = random.range();
  const int width = random.one_of({1, 2, 5, 16, 37, 70});
  const int height = random.one_of({1, 2, 7, range.count > 300 ? 9 : 35, range.count > 130 ? 3 : 110});
  const int channels = random.one_of({1, 3});
  SgmCase c{{width, height, range.count}, {width, height, channels}, {width, height, channels}, range.min};
  c.cost.randomise(random, random.one_of({0, 60}), kMaxCost);
  c.left.randomise(random, 0, 25, kGreyLevel);
  c.right.randomise(random, 0, 25, kGreyLevel);
  c.settings = {.paths = random.one_of({4, 8}),
                .p1 = random.one_of({0, 5, 28, 300}),
                .p2 = random.one_of({0, 40, 150, 192, 193, kMaxPenalty}),
                .edge_relax = random.one_of({1.0F, 2.5F, 4.0F}),
                .edges_in_both = random.between(0, 3) == 0,
                .both_relax = 3,
                .ground_bias = random.one_of({1.0F, 2.0F})};
  return c;
}

bool has_edge(const Grid<uint16_t>& picture, int x, int y, int dx, int dy, int threshold) {
  if (!picture.contains(x, y) || !picture.contains(x - dx, y - dy)) return false;
  for (int channel = 0; channel < picture.layers; ++channel) {
    if (std::abs(picture(x, y, channel) - picture(x - dx, y - dy, channel)) >= threshold * kGreyLevel)
      return true;
  }
  return false;
}

/// The cheapest way into (x, y, index) from the path's previous pixel, whose minimum is `least`.
int plain_transition(const SgmCase& c, const Grid<int>& path, int x, int y, int index, int dx, int dy,
                     int least) {
  const SgmSettings& s = c.settings;
  const int edges =
      has_edge(c.left, x, y, dx, dy, s.edge_threshold) +
      (s.edges_in_both && has_edge(c.right, x - c.min_disparity - index, y, dx, dy, s.edge_threshold));
  const float relax = edges == 0 ? 1 : edges == 1 ? s.edge_relax : s.edge_relax * s.both_relax;
  const auto penalty = [&](int p, float bias) {
    return static_cast<int>(std::lround(static_cast<float>(p) / (relax * bias)));
  };
  int best = std::min(path(x - dx, y - dy, index), least + penalty(s.p2, 1));
  for (const int from : {index - 1, index + 1}) {
    const bool grows_downward = dx == 0 && (index - from) * dy > 0;
    if (from < 0 || from >= path.layers) continue;
    best = std::min(best, path(x - dx, y - dy, from) + penalty(s.p1, grows_downward ? s.ground_bias : 1));
  }
  return best - least;
}

Grid<uint16_t> plain_sgm(const SgmCase& c) {
  Grid<uint16_t> sums(c.cost.width, c.cost.height, c.cost.layers);
  constexpr int kSteps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
  for (int direction = 0; direction < c.settings.paths; ++direction) {
    const int dx = kSteps[direction][0];
    const int dy = kSteps[direction][1];
    Grid<int> path(sums.width, sums.height, sums.layers);
    path.each_pixel([&](int column, int row) {
      const int x = dx < 0 ? sums.width - 1 - column : column;
      const int y = dy < 0 ? sums.height - 1 - row : row;
      const bool continues = path.contains(x - dx, y - dy);
      int least = INT32_MAX;
      for (int i = 0; continues && i < path.layers; ++i) least = std::min(least, path(x - dx, y - dy, i));
      for (int i = 0; i < path.layers; ++i) {
        path(x, y, i) = c.cost(x, y, i) + (continues ? plain_transition(c, path, x, y, i, dx, dy, least) : 0);
        sums(x, y, i) += path(x, y, i);
      }
    });
  }
  return sums;
}

template <class T>
QString winners_difference(const Winners& winners, const Grid<T>& sums) {
  Grid<int16_t> left(sums.width, sums.height);
  Grid<int16_t> right(sums.width, sums.height);
  Grid<float> offset(sums.width, sums.height);
  sums.each_pixel([&](int x, int y) {
    int best = 0;
    int right_best = -1;
    const int base = x + winners.range.min;
    for (int i = 0; i < sums.layers; ++i) {
      if (sums(x, y, i) < sums(x, y, best)) best = i;
      if (!sums.contains(base + i, y)) continue;
      if (right_best < 0 || sums(base + i, y, i) < sums(base + right_best, y, right_best)) right_best = i;
    }
    left(x, y) = static_cast<int16_t>(best);
    right(x, y) = static_cast<int16_t>(right_best);
    if (best > 0 && best + 1 < sums.layers) {
      offset(x, y) = parabola_offset(sums(x, y, best - 1), sums(x, y, best), sums(x, y, best + 1));
    }
  });
  return difference(to_grid(winners.left), left) + difference(to_grid(winners.right), right) +
         difference(to_grid(winners.offset), offset);
}

}  // namespace

class SgmTest : public DeviceTest {
  Q_OBJECT

  template <class Method>
  auto run(const Method& method, const SgmCase& c) {
    return method(device(), to_volume(device(), c.cost, c.min_disparity), to_image(device(), c.left),
                  to_image(device(), c.right), c.settings);
  }

 private slots:
  void sums_by_hand() {
    // In one row each vertical path is the cost itself, and so is each horizontal one at its start.
    SgmCase c{cost_row<uint8_t>({{0, 20, 20}, {20, 20, 0}}), {{0, 0}}, {{0, 0}}};
    c.settings = {.p1 = 4, .p2 = 12};
    COMPARE_GRIDS(to_grid(run(sum_paths, c)), cost_row<uint16_t>({{12, 84, 80}, {80, 84, 12}}));
    c.left = {{0, 16 * kGreyLevel}};
    COMPARE_GRIDS(to_grid(run(sum_paths, c)), cost_row<uint16_t>({{3, 81, 80}, {80, 81, 3}}));
  }

  void winners_by_hand() {
    const auto sums = cost_row<uint16_t>({{5, 5, 9}, {8, 2, 4}, {7, 6, 1}});
    const Winners winners = select_winners(device(), to_volume(device(), sums));
    COMPARE_GRIDS(to_grid(winners.left), {{0, 1, 2}});
    COMPARE_GRIDS(to_grid(winners.offset), {{0, 0.25F, 0}});
    COMPARE_GRIDS(to_grid(winners.right), {{2, 1, 0}});
    COMPARE_GRIDS(to_grid(select_winners(device(), to_volume(device(), sums, 2)).right), {{0, -1, -1}});
  }

  void confidence_by_hand() {
    const auto rate = [&](const std::vector<std::vector<uint16_t>>& pixels) {
      const SumVolume sums = to_volume(device(), cost_row(pixels));
      return to_grid(rate_winners(device(), sums, select_winners(device(), sums).left));
    };
    COMPARE_GRIDS(rate({{40, 11, 10, 12, 80}, {5, 9, 9, 9, 5}, {0, 0, 0, 0, 0}, {0, 1, 7, 7, 7}}),
                  {{0.75F, 0, 0, 1}});
    COMPARE_GRIDS(rate({{3, 2, 3}}), {{1}});
    for (int winner = 1; winner < 19; ++winner) {
      std::vector<uint16_t> costs(20, 40);
      costs[winner - 1] = costs[winner + 1] = 11;
      costs[winner] = 10;
      COMPARE_GRIDS(rate({costs}), {{0.75F}});
    }
  }

  void matches_plain_loops() {
    for (unsigned seed = 0; seed < 150; ++seed) {
      const SgmCase c = random_sgm_case(seed);
      const Grid<uint16_t> expected = plain_sgm(c);
      const SumVolume sums = run(sum_paths, c);
      COMPARE_GRIDS(to_grid(sums), expected);
      QCOMPARE(winners_difference(select_winners(device(), sums), expected), "");
      QCOMPARE(winners_difference(run(semi_global_match, c), expected), "");
      QCOMPARE(winners_difference(
                   select_winners(device(), widen(device(), to_volume(device(), c.cost, c.min_disparity))),
                   c.cost),
               "");
    }
  }

  /// A machine with two cores would never use more than one band.
  void any_number_of_bands_gives_the_same_winners() {
    Device cpu({.choice = DeviceChoice::Cpu});
    for (unsigned seed = 0; seed < 30; ++seed) {
      const SgmCase c = random_sgm_case(seed);
      const CostVolume cost = to_volume(cpu, c.cost, c.min_disparity);
      const PathPlan plan(cpu, cost, to_image(cpu, c.left), to_image(cpu, c.right), c.settings);
      HalfPaths<uint16_t> halves(cpu, plan.job(), 2 + static_cast<int>(seed % 4));
      Winners winners = select_winners(cpu, widen(cpu, cost));
      walk_halves_on_cpu(cpu, plan.job(), halves);
      finish_paths_on_cpu(cpu, plan.job(), halves,
                          {winners.left.writable(), winners.right.writable(), winners.offset.writable()});
      QCOMPARE(winners_difference(winners, plain_sgm(c)), "");
    }
  }

  void largest_penalties_do_not_overflow() {
    SgmCase c{{150, 150, 2}, {150, 150}, {150, 150}};
    c.cost.each_pixel([&](int x, int y) { c.cost(x, y, 1) = kMaxCost; });
    c.settings = {.paths = 8, .p1 = kMaxPenalty, .p2 = kMaxPenalty};
    QCOMPARE(to_grid(run(sum_paths, c))(75, 75, 1), 8 * (kMaxCost + kMaxPenalty));
    COMPARE_GRIDS(to_grid(run(semi_global_match, c).left), Grid<int16_t>(150, 150));
  }
};

VERGENCE_SUITE(SgmTest, "sgm");

}  // namespace vergence::test

#include "sgm_test.moc"
