// The CPU multiplies in 16-bit integers, of which an instruction takes twice as many as of floats. Each
// vector of inputs, and each output's weights, is scaled to a fixed length and rounded. By the Cauchy–Schwarz
// inequality, no sum of products then exceeds the product of the two lengths, which 32 bits hold.
#pragma once

#include "gpu/network/network_kernels.h"

namespace vergence {

/// Both leave room for what rounding adds to a length.
inline constexpr float kInputLength = 32700;
inline constexpr float kWeightLength = 65400;
/// A smaller sum of squares counts as this, so that a vector of zeros has a scale too.
inline constexpr float kLeastSquares = 1e-20F;

/// A word holds a channel of a slab in its low half, and the one this much further on in its high half.
inline constexpr int kSlabPairs = kSlabChannels / 2;

/// A packed matrix is words as [slab of outputs][row][output in the slab]. There is a row for each pair of
/// inputs, and a last one of floats, which say what a weight of 1 stands for.
inline int packed_words(int outputs, int inputs) {
  return outputs * (inputs / 2 + 1);
}

/// The index of an output's word in the first row.
inline int packed_column(int output, int inputs) {
  const int within = output % kSlabChannels;
  return packed_words(output - within, inputs) + within;
}

/// `weights` are [output][input], and both counts are whole slabs. Several matrices may follow each other.
std::vector<int32_t> pack_matrix(const std::vector<float>& weights, int inputs);

}  // namespace vergence
