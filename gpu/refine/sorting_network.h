// Batcher's odd-even merge sort as a fixed list of comparisons, which needs no branches and keeps
// its values in registers. The compiler drops whatever the wanted outputs do not depend on.
#pragma once

#include <array>
#include <utility>

#include "gpu/runtime/portable.h"

namespace vergence {

struct Comparison {
  int low;
  int high;
};

template <class Visit>
constexpr void visit_batcher_network(int size, Visit&& visit) {
  for (int merged = 1; merged < size; merged *= 2) {
    for (int gap = merged; gap > 0; gap /= 2) {
      for (int start = gap % merged; start + gap < size; start += 2 * gap) {
        for (int low = start; low < start + gap && low + gap < size; ++low) {
          if (low / (2 * merged) == (low + gap) / (2 * merged)) visit(Comparison{low, low + gap});
        }
      }
    }
  }
}

constexpr size_t batcher_length(int size) {
  size_t length = 0;
  visit_batcher_network(size, [&](Comparison) { ++length; });
  return length;
}

template <int Size>
constexpr std::array<Comparison, batcher_length(Size)> batcher_network() {
  std::array<Comparison, batcher_length(Size)> network{};
  size_t next = 0;
  visit_batcher_network(Size, [&](Comparison comparison) { network[next++] = comparison; });
  return network;
}

template <int Size>
inline constexpr auto kSortingNetwork = batcher_network<Size>();

template <int Size, size_t Step>
inline constexpr int kLowWire = kSortingNetwork<Size>[Step].low;
template <int Size, size_t Step>
inline constexpr int kHighWire = kSortingNetwork<Size>[Step].high;

template <int Size>
using NetworkSteps = std::make_index_sequence<batcher_length(Size)>;

VERGENCE_HD inline int put_in_order(float& low, float& high) {
#ifdef __CUDA_ARCH__
  const float least = fminf(low, high);
  high = fmaxf(low, high);
#else
  const float least = low < high ? low : high;
  high = high < low ? low : high;
#endif
  low = least;
  return 0;
}

template <int Size, size_t... Step>
VERGENCE_HD inline void apply_network(float (&values)[Size], std::index_sequence<Step...> /*steps*/) {
  // A list, because a fold expression this long exceeds clang's nesting limit.
  [[maybe_unused]] const int done[] = {
      put_in_order(values[kLowWire<Size, Step>], values[kHighWire<Size, Step>])...};
}

template <int Size>
VERGENCE_HD inline void sort_values(float (&values)[Size]) {
  apply_network(values, NetworkSteps<Size>());
}

}  // namespace vergence
