#include "gpu/network/network.h"

#include "gpu/cost/blend.h"
#include "tests/gpu/networks.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

/// The GPU rounds to half precision, and the CPU to 16-bit integers.
constexpr double kFeatureTolerance = 1e-3;

Grid<float> plain_convolution(const Grid<float>& input, const NetworkLayer& layer, bool is_last) {
  Grid<float> output(input.width, input.height, static_cast<int>(layer.biases.size()));
  output.each_cell([&](int x, int y, int channel) {
    float sum = layer.biases[channel];
    for (int i = 0; i < input.layers * kTaps; ++i) {
      const int u = x + (i % 3 - 1) * layer.dilation;
      const int v = y + (i / 3 % 3 - 1) * layer.dilation;
      if (input.contains(u, v))
        sum += layer.weights[channel * input.layers * kTaps + i] * input(u, v, i / kTaps);
    }
    output(x, y, channel) = is_last ? sum : std::max(sum, 0.0F);
  });
  return output;
}

Grid<float> plain_features(const Grid<uint16_t>& grey, const Network& network) {
  const auto count = static_cast<double>(grey.values.size());
  const double mean = std::accumulate(grey.values.begin(), grey.values.end(), 0.0) / count;
  double variance = 0;
  for (const double value : grey.values) variance += (value - mean) * (value - mean) / count;
  Grid<float> values(grey.width, grey.height);
  grey.each_pixel([&](int x, int y) {
    values(x, y) = static_cast<float>((grey(x, y) - mean) / std::max(1.0, std::sqrt(variance)));
  });
  for (const NetworkLayer& layer : network.layers)
    values = plain_convolution(values, layer, &layer == &network.layers.back());
  values.each_pixel([&](int x, int y) {
    float squares = 1e-5F;
    for (int c = 0; c < values.layers; ++c) squares += values(x, y, c) * values(x, y, c);
    for (int c = 0; c < values.layers; ++c) values(x, y, c) /= std::sqrt(squares);
  });
  return values;
}

}  // namespace

class NetworkTest : public DeviceTest {
  Q_OBJECT

  Features features_of(const Network& network, const Grid<uint16_t>& grey) {
    return compute_features(device(), upload_network(device(), network), to_image(device(), grey));
  }

 private slots:
  // The picture standardises to −1, 1. Channel 0 is 3 where it is bright, and channel 1 is always 4, so the
  // features are (0, 1) and (0.6, 0.8), with a dot product of 0.8.
  void a_network_worked_out_by_hand() {
    Network network{32,
                    {{1, std::vector<float>(32 * 9), std::vector<float>(32)},
                     {1, std::vector<float>(32 * 32 * 9), std::vector<float>(32)}}};
    network.layers[0].weights[4] = 1;
    network.layers[1].weights[4] = 3;
    network.layers[1].biases[1] = 4;
    const Features features = features_of(network, {{1000, 3000}});
    COMPARE_GRIDS(to_grid(learned_cost(device(), features, features, {{0, 2}, 50})),
                  cost_row<uint8_t>({{0, kOutsideCost}, {0, 10}}));
  }

  void features_match_plain_loops() {
    Random random(1);
    for (int round = 0; round < 16; ++round) {
      const Network network = random_network(random);
      const auto grey = Grid<uint16_t>(random.one_of({1, 7, 64, 131}), random.one_of({1, 5, 22}))
                            .randomise(random, 0, 65535);
      COMPARE_GRIDS(to_grid(device(), features_of(network, grey)), plain_features(grey, network),
                    kFeatureTolerance);
    }
  }

  // The sides leave some of the interleaved grids a pixel short, or empty.
  void wide_dilations_match_plain_loops() {
    Random random(3);
    for (const auto& [width, height] : {std::pair{161, 9}, {9, 161}, {33, 35}}) {
      Network network = random_network(random);
      network.layers[1].dilation = kMaxDilation;
      const auto grey = Grid<uint16_t>(width, height).randomise(random, 0, 65535);
      COMPARE_GRIDS(to_grid(device(), features_of(network, grey)), plain_features(grey, network),
                    kFeatureTolerance);
    }
  }

  // Inputs that are parallel to the weights give the greatest sums that the CPU's integers must hold. Inputs
  // of zero have no length to be scaled by.
  void uniform_networks_match_plain_loops() {
    Random random(4);
    const auto grey = Grid<uint16_t>(13, 9).randomise(random, 0, 65535);
    for (const float bias : {-8.0F, 8.0F}) {
      const Network network{64,
                            {{1, std::vector(64 * 9, 0.125F), std::vector(64, bias)},
                             {1, std::vector(64 * 64 * 9, 0.125F), std::vector(64, -1.0F)}}};
      COMPARE_GRIDS(to_grid(device(), features_of(network, grey)), plain_features(grey, network),
                    kFeatureTolerance);
    }
  }

  void features_do_not_depend_on_the_threads() {
    if (device().is_cuda()) return;
    Random random(5);
    const Network network = random_network(random);
    const auto grey = Grid<uint16_t>(190, 101).randomise(random, 0, 65535);
    Device single({.choice = DeviceChoice::Cpu, .threads = 1});
    COMPARE_GRIDS(
        to_grid(single, compute_features(single, upload_network(single, network), to_image(single, grey))),
        to_grid(device(), features_of(network, grey)));
  }

  void costs_match_plain_loops() {
    Random random(2);
    for (int round = 0; round < 40; ++round) {
      const Network network = random_network(random);
      Grid<uint16_t> grey(random.one_of({1, 15, 70, 200}), random.between(1, 3));
      const Features left = features_of(network, grey.randomise(random, 0, 65535));
      const Features right = features_of(network, grey.randomise(random, 0, 65535));
      const LearnedCostSettings settings{random.range(), random.one_of({40.0F, 200.0F}),
                                         random.one_of({12, 63}), round % 2 == 1};
      const Grid<float> own = to_grid(device(), settings.mirrored ? right : left);
      const Grid<float> other = to_grid(device(), settings.mirrored ? left : right);
      const auto column = [&](int x) { return settings.mirrored ? grey.width - 1 - x : x; };

      Grid<float> expected(grey.width, grey.height, settings.range.count);
      expected.each_cell([&](int x, int y, int index) {
        const int match = x - settings.range.min - index;
        float dot = 0;
        for (int c = 0; grey.contains(match, y) && c < own.layers; ++c)
          dot += own(column(x), y, c) * other(column(match), y, c);
        expected(x, y, index) =
            std::min<float>(settings.cap, grey.contains(match, y) ? settings.gain * (1 - dot) : kOutsideCost);
      });
      Grid<float> found = expected;
      std::ranges::copy(to_grid(learned_cost(device(), left, right, settings)).values, found.values.begin());
      COMPARE_GRIDS(found, expected, 0.501);
    }
  }

  void blending_rounds_to_the_nearest() {
    CostVolume cost = to_volume(device(), cost_row<uint8_t>({{0, 63, 10}, {7, 8, 9}}));
    blend_costs(device(), cost, to_volume(device(), cost_row<uint8_t>({{63, 0, 10}, {11, 0, 10}})), 0.25F);
    COMPARE_GRIDS(to_grid(cost), cost_row<uint8_t>({{16, 47, 10}, {8, 6, 9}}));
  }
};

VERGENCE_SUITE(NetworkTest, "network");

}  // namespace vergence::test

#include "network_test.moc"
