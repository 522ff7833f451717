// What the tests of the two networks share.
#pragma once

#include "gpu/network/network.h"
#include "tests/gpu/grids.h"

namespace vergence::test {

/// Weights in 256ths, which half precision holds exactly.
inline Network random_network(Random& random) {
  Network network{random.one_of({kNarrowNetwork, kWideNetwork}),
                  std::vector<NetworkLayer>(random.between(2, 3))};
  int inputs = 1;
  for (NetworkLayer& layer : network.layers) {
    layer = {random.one_of({1, 1, 2, 5}), std::vector<float>(network.width * inputs * kTaps),
             std::vector<float>(network.width)};
    for (float& weight : layer.weights) weight = static_cast<float>(random.between(-24, 24)) / 256;
    for (float& bias : layer.biases) bias = static_cast<float>(random.between(-24, 24)) / 256;
    inputs = network.width;
  }
  return network;
}

inline Grid<float> to_grid(const Device& device, const Features& features) {
  const std::vector<float> values = download_features(device, features);
  Grid<float> grid(features.width, features.height, features.channels);
  grid.each_cell(
      [&](int x, int y, int c) { grid(x, y, c) = values[(y * grid.width + x) * grid.layers + c]; });
  return grid;
}

}  // namespace vergence::test
