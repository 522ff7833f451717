#include "gpu/bp/messages.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// A thread makes a node's four messages for a few of the neighbours' candidates.
template <class Cost>
struct SendMessages {
  static constexpr int kShare = 4;
  static constexpr int kBlockRows = 4;

  LevelView<Cost> level;
  Smoothness smoothness;
  int colour;
  int nodes_in_row;

  __device__ void operator()(int thread, int y) const {
    const int x = thread % nodes_in_row * 2 + ((y + colour) & 1);
    const int first = thread / nodes_in_row * kShare;
    if (x >= level.width) return;
    const int node = level.node(x, y);
    const int edges = level.edges[node];

    size_t targets[kSideCount];
    float theirs[kSideCount][kShare];
    float best[kSideCount][kShare];
    float least[kSideCount];
    float jump[kSideCount];
#pragma unroll
    for (int side = 0; side < kSideCount; ++side) {
      targets[side] = level.cell(level.node(x + side_dx(side), y + side_dy(side)), first);
      least[side] = INFINITY;
      jump[side] = smoothness.jump[edges >> side & 1];
#pragma unroll
      for (int j = 0; j < kShare; ++j) {
        theirs[side][j] =
            first + j < level.count ? __ldg(level.indices + targets[side] + j * level.plane) : 0;
        best[side][j] = INFINITY;
      }
    }

#pragma unroll 4
    for (int i = 0; i < level.count; ++i) {
      const size_t cell = level.cell(node, i);
      const float own = __ldg(level.indices + cell);
      const float belief = level.data[cell] + level.incoming(cell);
#pragma unroll
      for (int side = 0; side < kSideCount; ++side) {
        const float without = belief - level.from(side)[cell];
        least[side] = fminf(least[side], without);
#pragma unroll
        for (int j = 0; j < kShare; ++j)
          best[side][j] = fminf(best[side][j], without + jump[side] * fabsf(own - theirs[side][j]));
      }
    }

#pragma unroll
    for (int side = 0; side < kSideCount; ++side) {
      const float cap = smoothness.cap[edges >> side & 1];
#pragma unroll
      for (int j = 0; j < kShare; ++j) {
        if (first + j >= level.count) continue;
        level.from(opposite(side))[targets[side] + j * level.plane] =
            to_cost<Cost>(fminf(best[side][j] - least[side], cap));
      }
    }
  }
};

}  // namespace

template <class Cost>
void send_messages_on_gpu(Device& device, const LevelView<Cost>& level, const Smoothness& smoothness,
                          int colour) {
  const int nodes_in_row = divide_up(level.width, 2);
  for_each_on_gpu(device, nodes_in_row * divide_up(level.count, SendMessages<Cost>::kShare), level.height,
                  SendMessages<Cost>{level, smoothness, colour, nodes_in_row});
}

template void send_messages_on_gpu(Device&, const LevelView<float>&, const Smoothness&, int);
template void send_messages_on_gpu(Device&, const LevelView<uint16_t>&, const Smoothness&, int);

}  // namespace vergence
