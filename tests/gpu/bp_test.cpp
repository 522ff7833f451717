#include "gpu/bp/bp.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

/// The method as its paper gives it: in whole numbers, on grey levels, with each message's mean subtracted.
class PlainBp {
 public:
  PlainBp(Grid<uint16_t> left, Grid<uint16_t> right, DisparityRange range, const BpSettings& settings)
      : left_(std::move(left)), right_(std::move(right)), range_(range), settings_(settings) {}

  Grid<int16_t> solve() const {
    Grid<Node> nodes(0, 0);
    for (int level = settings_.levels - 1; level >= 0; --level) {
      Grid<Node> finer(divide_up(left_.width, 1 << level), divide_up(left_.height, 1 << level));
      finer.each_pixel([&](int x, int y) {
        finer(x, y) = nodes.width == 0 ? scan(x, y, level) : inherit(nodes(x / 2, y / 2), x, y, level);
        finer(x, y).resize(std::min(range_.count, settings_.candidates << level));
      });
      nodes = finer;
      for (int iteration = 0; iteration < settings_.iterations; ++iteration)
        iterate(nodes, iteration % 2, level);
    }
    Grid<int16_t> winners(left_.width, left_.height);
    winners.each_pixel([&](int x, int y) {
      const auto order = [](const Candidate& c) { return std::pair(c.belief(), c.index); };
      winners(x, y) = static_cast<int16_t>(std::ranges::min(nodes(x, y), {}, order).index);
    });
    return winners;
  }

 private:
  struct Candidate {
    int index = 0;
    int data = 0;
    std::array<int, 4> from{};

    int belief() const { return data + from[0] + from[1] + from[2] + from[3]; }
  };
  using Node = std::vector<Candidate>;

  int data_cost(int node_x, int node_y, int level, int index) const {
    int sum = 0;
    for (int y = node_y << level; y < std::min(left_.height, (node_y + 1) << level); ++y) {
      for (int x = node_x << level; x < std::min(left_.width, (node_x + 1) << level); ++x) {
        const int match = x - range_.min - index;
        sum += right_.contains(match, y)
                   ? std::min(settings_.data_cap, std::abs(left_(x, y) - right_(match, y)) / kGreyLevel)
                   : settings_.data_cap * 3 / 10;
      }
    }
    return sum;
  }

  Node scan(int x, int y, int level) const {
    Node all(range_.count);
    for (int i = 0; i < range_.count; ++i) all[i] = {i, data_cost(x, y, level, i)};
    const auto order = [&](const Candidate& c) {
      const bool is_minimum = (c.index == 0 || c.data < all[c.index - 1].data) &&
                              (c.index == range_.count - 1 || c.data <= all[c.index + 1].data);
      return std::tuple(!is_minimum, c.data, c.index);
    };
    Node sorted = all;
    std::ranges::sort(sorted, {}, order);
    return sorted;
  }

  Node inherit(Node node, int x, int y, int level) const {
    for (Candidate& candidate : node) candidate.data = data_cost(x, y, level, candidate.index);
    std::ranges::stable_sort(node, {}, &Candidate::belief);
    return node;
  }

  void send(const Node& sender, Node& receiver, int side, int relax) const {
    int sum = 0;
    for (Candidate& theirs : receiver) {
      int& message = theirs.from[side ^ 1] = INT32_MAX;
      for (const Candidate& own : sender) {
        const int price = static_cast<int>(std::min(
            settings_.jump * static_cast<float>(std::abs(own.index - theirs.index)), settings_.jump_cap));
        message = std::min(message, own.belief() - own.from[side] + price / relax);
      }
      sum += message;
    }
    for (Candidate& theirs : receiver) theirs.from[side ^ 1] -= sum / static_cast<int>(receiver.size());
  }

  void iterate(Grid<Node>& nodes, int colour, int level) const {
    nodes.each_pixel([&](int x, int y) {
      for (int side = 0; side < 4 && (x + y) % 2 == colour; ++side) {
        const int u = x + std::array{-1, 1, 0, 0}[side];
        const int v = y + std::array{0, 0, -1, 1}[side];
        if (!nodes.contains(u, v)) continue;
        const bool at_edge =
            level == 0 && std::abs(left_(x, y) - left_(u, v)) >= settings_.edge_threshold * kGreyLevel;
        send(nodes(x, y), nodes(u, v), side, at_edge ? static_cast<int>(settings_.edge_relax) : 1);
      }
    });
  }

  Grid<uint16_t> left_;
  Grid<uint16_t> right_;
  DisparityRange range_;
  BpSettings settings_;
};

}  // namespace

class BpTest : public DeviceTest {
  Q_OBJECT

  Winners solve(const Grid<uint16_t>& left, const Grid<uint16_t>& right, DisparityRange range,
                const BpSettings& settings) {
    return belief_propagation(device(), to_image(device(), left), to_image(device(), right), range, settings);
  }

 private slots:
  void neighbours_outvote_one_odd_pixel() {
    // Alone, the third pixel prefers disparity 1 by 20, which is less than its two jumps would cost.
    Grid<uint16_t> left{{0, 40, 40, 100, 140}};
    Grid<uint16_t> right{{0, 40, 60, 100, 140}};
    for (uint16_t& level : left.values) level *= kGreyLevel;
    for (uint16_t& level : right.values) level *= kGreyLevel;
    COMPARE_GRIDS(to_grid(solve(left, right, {0, 2}, {.levels = 2, .jump = 11}).left), {{0, 0, 0, 0, 0}});
    COMPARE_GRIDS(to_grid(solve(left, right, {0, 2}, {.levels = 2, .jump = 9}).left), {{0, 0, 1, 0, 0}});
  }

  void matches_the_plain_method() {
    for (unsigned seed = 0; seed < 40; ++seed) {
      Random random(seed);
      const DisparityRange range{random.between(-10, 5), random.one_of({1, 3, 20, 70})};
      const BpSettings settings{.levels = random.between(2, 5),
                                .iterations = random.between(0, 5),
                                .candidates = random.one_of({1, 3, 4, 5}),
                                .jump = 8,
                                .jump_cap = random.one_of({20.0F, 160.0F}),
                                .edge_relax = random.one_of({1.0F, 4.0F})};
      Grid<uint16_t> left(random.one_of({1, 2, 16, 33, 50}), random.one_of({1, 7, 22}));
      Grid<uint16_t> right = left;
      left.randomise(random, 0, 40, kGreyLevel);
      right.randomise(random, 0, 40, kGreyLevel);
      COMPARE_GRIDS(to_grid(solve(left, right, range, settings).left),
                    PlainBp(left, right, range, settings).solve());
    }
  }

  void every_data_cost_and_precision_finds_a_shift() {
    Random random(3);
    Grid<uint16_t> right(90, 40, 3);
    Grid<uint16_t> left = right.randomise(random, 0, 255, kGreyLevel);
    left.each_cell(
        [&](int x, int y, int channel) { left(x, y, channel) = right.clamped(x + 7, y, channel); });
    for (BpSettings settings : {BpSettings{},
                                {.colour = false},
                                {.census = true},
                                {.census = true, .window = {11, 11}},
                                {.weight = 16, .data_cap = 255}}) {
      for (const bool floats : {false, true}) {
        settings.float_messages = floats;
        const Winners winners = solve(left, right, {-20, 50}, settings);
        QCOMPARE(to_grid(winners.left)(40, 20), 13);
        QVERIFY(std::abs(to_grid(winners.offset)(40, 20)) < 0.2 && to_grid(winners.confidence)(40, 20) > 0.5);
      }
    }
  }

  void the_subpixel_part_follows_a_ramp() {
    // The sums at disparities 1, 2 and 3 are 25 × (10, 2, 6).
    Grid<uint16_t> left(20, 9);
    Grid<uint16_t> right = left;
    left.each_pixel([&](int x, int y) {
      left(x, y) = 8 * x * kGreyLevel;
      right(x, y) = (8 * x + 18) * kGreyLevel;
    });
    const Winners winners = solve(left, right, {0, 5}, {});
    QCOMPARE(to_grid(winners.left)(12, 4), 2);
    QCOMPARE(to_grid(winners.offset)(12, 4), 1.0F / 6);
  }
};

VERGENCE_SUITE(BpTest, "bp");

}  // namespace vergence::test

#include "bp_test.moc"
