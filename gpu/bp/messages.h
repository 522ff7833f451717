// The two tuned bodies of one iteration. Each node of one colour tells each neighbour, for each of the
// neighbour's candidates, the least of data + the three other messages + smoothness over its own.
// The least without smoothness is subtracted, so a message lies between 0 and the jump cap.
#pragma once

#include "gpu/bp/level.h"

namespace vergence {

/// min(jump × |d − d′|, cap); the second of each holds across an image edge.
struct Smoothness {
  float jump[2];
  float cap[2];
};

void send_messages_on_cpu(Device& device, const LevelView<float>& level, const Smoothness& smoothness,
                          int colour);
void send_messages_on_cpu(Device& device, const LevelView<uint16_t>& level, const Smoothness& smoothness,
                          int colour);
template <class Cost>
void send_messages_on_gpu(Device& device, const LevelView<Cost>& level, const Smoothness& smoothness,
                          int colour);

}  // namespace vergence
