// A pass of the refining network in plain loops, as docs/methods.md describes it.
#pragma once

#include <array>
#include <numeric>

#include "gpu/refiner/refiner.h"
#include "tests/gpu/grids.h"

namespace vergence::test {

inline Grid<float> plain_layer(Grid<float> input, const UNetLayer& layer) {
  const int stride = layer.side == 2 ? 2 : 1;
  const int margin = layer.side == 3 ? 1 : 0;
  if (layer.side == 3) {
    for (float& value : input.values) value = std::max(value, 0.0F);
  }
  Grid<float> output(input.width / stride, input.height / stride, layer.outputs);
  const int taps = layer.side * layer.side;
  std::vector<float> seen(layer.inputs * taps);
  output.each_pixel([&](int x, int y) {
    for (int i = 0; i < layer.inputs * taps; ++i) {
      const int u = stride * x + i % layer.side - margin;
      const int v = stride * y + i % taps / layer.side - margin;
      seen[i] = input.contains(u, v) ? input(u, v, i / taps) : 0;
    }
    for (int c = 0; c < layer.outputs; ++c)
      output(x, y, c) =
          std::inner_product(seen.begin(), seen.end(), &layer.weights[c * seen.size()], layer.biases[c]);
  });
  return output;
}

inline void plain_block(Grid<float>& values, const UNet::Block& block) {
  const Grid<float> change = plain_layer(plain_layer(values, block.first), block.second);
  values.each_cell([&](int x, int y, int c) { values(x, y, c) += change(x, y, c); });
}

inline void plain_levels(Grid<float>& values, const UNet& network, size_t level = 0) {
  for (const UNet::Block& block : network.encoder[level]) plain_block(values, block);
  if (level == network.links.size()) return;
  Grid<float> coarser = plain_layer(values, network.links[level].down);
  plain_levels(coarser, network, level + 1);
  coarser = plain_layer(coarser, network.links[level].up);
  values.each_cell([&](int x, int y, int c) { values(x, y, c) += coarser(x / 2, y / 2, c); });
  plain_block(values, network.links[level].decoder);
}

inline Grid<float> plain_similarity(const Grid<float>& left, const Grid<float>& right, DisparityRange range) {
  Grid<float> similarity(left.width, left.height, range.count);
  similarity.each_cell([&](int x, int y, int index) {
    const int match = x - range.min - index;
    for (int c = 0; right.contains(match, y) && c < left.layers; ++c)
      similarity(x, y, index) += left(x, y, c) * right(match, y, c);
  });
  return similarity;
}

struct PlainPass {
  DisparityRange range;
  Grid<float> similarity;
  Grid<int16_t> best;
  Grid<uint16_t> left;
  Grid<uint16_t> right;
  Grid<uint16_t> grey;
  std::array<GreyMoments, 2> moments;
  Grid<float> initial;
  Grid<uint8_t> classes;
  Grid<float> current;
  Grid<float> last_confidence;
  Grid<float> prior;
  Grid<float> prior_confidence;

  std::vector<double> candidates(int x, int y) const {
    std::vector<double> found = {current(x, y), static_cast<double>(range.min + best(x, y))};
    const auto add = [&](std::initializer_list<std::array<int, 2>> steps) {
      for (const auto& [across, down] : steps) found.push_back(current.clamped(x + across, y + down));
    };
    for (const int s : {1, 2, 4, 8, 16, 32}) add({{s, 0}, {-s, 0}, {0, s}, {0, -s}});
    add({{3, 3}, {-3, 3}, {3, -3}, {-3, -3}});
    found.insert(found.end(), {initial(x, y), prior(x, y)});
    return found;
  }

  double cost(int x, int y, double disparity) const {
    const double index = std::clamp<double>(disparity - range.min, 0, range.count - 1);
    const double value =
        std::lerp(similarity(x, y, static_cast<int>(std::floor(index))),
                  similarity(x, y, static_cast<int>(std::ceil(index))), index - std::floor(index));
    return std::log(1.03 - std::min(1.0, value));
  }

  double colour(int view, int x, int y, int channel) const {
    const Grid<uint16_t>& picture = view == 0 ? left : right;
    return (picture.clamped(x, y, channel % picture.layers) - moments[view].mean) /
           (moments[view].deviation + 2 * kGreyLevel);
  }

  double contrast(int x, int y) const {
    double sum = 0;
    int count = 0;
    for (int v = std::max(0, y - 2); v < std::min(grey.height, y + 3); ++v) {
      for (int u = std::max(0, x - 2); u < std::min(grey.width, x + 3); ++u, ++count) sum += grey(u, v);
    }
    return (grey(x, y) - sum / count) / kGreyLevel;
  }

  std::vector<double> inputs(int x, int y) const {
    const std::vector<double> choices = candidates(x, y);
    const double d = choices[0];
    const double own = cost(x, y, d);
    std::vector<double> values = {0.7 * own + 1};
    for (int i = 1; i < 32; ++i) values.push_back(cost(x, y, choices[i]) - own);
    for (const double step : {-3.0, -2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0})
      values.push_back(cost(x, y, d + step) - own);
    values.push_back(cost(x, y, choices[1]) - own);
    for (int i = 1; i < 32; ++i) values.push_back(0.4 * std::asinh(2 * (choices[i] - d)));
    values.insert(
        values.end(),
        {0.5 * std::asinh(initial(x, y) - d), colour(0, x, y, 0), colour(0, x, y, 1), colour(0, x, y, 2),
         0.5 * std::asinh(0.5 * contrast(x, y)), grey(x, y) / (128.0 * kGreyLevel) - 1,
         classes(x, y) == kOccluded ? 1.0 : 0.0, classes(x, y) == kMismatched ? 1.0 : 0.0});
    const double match = x - d;
    const int column = static_cast<int>(std::floor(match));
    for (int c = 0; c < 3; ++c) {
      const double warped = std::lerp(colour(1, column, y, c), colour(1, column + 1, y, c), match - column);
      values.push_back(0.5 * std::asinh(8 * (warped - colour(0, x, y, c))));
    }
    double leftmost = match;
    for (int u = x; u < grey.width; ++u)
      leftmost = std::min(leftmost, u - static_cast<double>(current(u, y)));
    values.insert(values.end(), {0.5 * std::min(2.0, match - leftmost),
                                 0.5 - std::clamp(std::min(match, grey.width - 1 - match), -8.0, 8.0) / 16, 1,
                                 prior_confidence(x, y), last_confidence(x, y) + 0.5});
    return values;
  }

  /// The new disparity, its confidence and the logarithm of its margin.
  std::array<Grid<float>, 3> run(const UNet& network) const {
    const int multiple = 1 << network.links.size();
    Grid<float> values(round_up(grey.width, multiple), round_up(grey.height, multiple), kRefinerInputs);
    values.each_pixel([&](int x, int y) {
      const std::vector<double> channels = inputs(std::min(x, grey.width - 1), std::min(y, grey.height - 1));
      for (int c = 0; c < kRefinerInputs; ++c) values(x, y, c) = static_cast<float>(channels.at(c));
    });
    values = plain_layer(values, network.stem);
    plain_levels(values, network);
    values = plain_layer(values, network.head);

    std::array<Grid<float>, 3> maps = {current, current, current};
    current.each_pixel([&](int x, int y) {
      const std::vector<double> choices = candidates(x, y);
      double total = 0;
      double sum = 0;
      for (int i = 0; i < 32; ++i) {
        total += std::exp(2.0 * values(x, y, i));
        sum += std::exp(2.0 * values(x, y, i)) * choices[i];
      }
      const double correction = 0.5 * std::sinh(std::clamp<double>(values(x, y, 32), -4, 4));
      maps[0](x, y) =
          static_cast<float>(std::clamp<double>(sum / total + correction, range.min, range.max()));
      maps[1](x, y) = 1 / (1 + std::exp(-values(x, y, 33)));
      maps[2](x, y) = values(x, y, 34);
    });
    return maps;
  }
};

}  // namespace vergence::test
