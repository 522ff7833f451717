// Constant-space belief propagation (Yang, Wang and Ahuja, 2010).
#pragma once

#include "gpu/cost/census.h"
#include "gpu/cost/winners.h"

namespace vergence {

inline constexpr int kMaxBpLevels = 7;
inline constexpr int kMaxBpCandidates = 8;

struct BpSettings {
  bool census = false;  ///< The Hamming distance as data cost, or else the absolute difference.
  bool colour = true;   ///< For the absolute difference.
  CensusWindow window{};
  int levels = 4;
  int iterations = 8;  ///< On each level; one updates one colour of the checkerboard.
  int candidates = 4;  ///< On the finest level; each coarser one keeps twice as many.
  float weight = 1;
  int data_cap = 30;
  float jump = 10;
  float jump_cap = 160;
  int edge_threshold = 16;
  float edge_relax = 1;
  bool float_messages = false;  ///< Otherwise 16 bits, with saturation.
  bool refine = true;           ///< Whether to give the subpixel offset and the confidence too.
  bool keep_candidates = false;
};

/// The left view's winners. Only the coarsest level's scan takes memory that grows with the range.
Winners belief_propagation(Device& device, const Picture& left, const Picture& right, DisparityRange range,
                           const BpSettings& settings);

}  // namespace vergence
