#include "gpu/network/packed_matrix.h"

#include <bit>
#include <cmath>
#include <span>

namespace vergence {
namespace {

/// The finest step at which neither the weights' length nor any one of them is too great.
float quantisation_step(std::span<const float> weights) {
  float squares = kLeastSquares;
  float greatest = 0;
  for (const float weight : weights) {
    squares += weight * weight;
    greatest = std::max(greatest, std::abs(weight));
  }
  return std::max(std::sqrt(squares) / kWeightLength, greatest / INT16_MAX);
}

}  // namespace

std::vector<int32_t> pack_matrix(const std::vector<float>& weights, int inputs) {
  const int outputs = static_cast<int>(weights.size()) / inputs;
  std::vector<int32_t> packed(packed_words(outputs, inputs));
  for (int output = 0; output < outputs; ++output) {
    const auto own = std::span(weights).subspan(output * inputs, inputs);
    const float step = quantisation_step(own);
    const auto rounded = [&](int input) { return static_cast<uint16_t>(std::lrint(own[input] / step)); };
    int32_t* word = &packed[packed_column(output, inputs)];
    for (int first = 0; first < inputs; first += kSlabChannels) {
      for (int input = first; input < first + kSlabPairs; ++input, word += kSlabChannels)
        *word = rounded(input) | rounded(input + kSlabPairs) << 16;
    }
    *word = std::bit_cast<int32_t>(step);
  }
  return packed;
}

}  // namespace vergence
