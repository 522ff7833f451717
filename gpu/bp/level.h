// One level of the pyramid: each node's candidates, with their data costs and incoming messages.
#pragma once

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/portable.h"

namespace vergence {

/// Left and right, and up and down, differ in the lowest bit.
enum Side { kLeftSide, kRightSide, kUpSide, kDownSide, kSideCount };

VERGENCE_HD constexpr int opposite(int side) {
  return side ^ 1;
}

VERGENCE_HD constexpr int side_dx(int side) {
  return side == kLeftSide ? -1 : side == kRightSide ? 1 : 0;
}

VERGENCE_HD constexpr int side_dy(int side) {
  return side == kUpSide ? -1 : side == kDownSide ? 1 : 0;
}

/// Each candidate has a plane of nodes, with the checkerboard's two colours apart, so that an iteration
/// reads and writes consecutive cells. A margin around the nodes takes the messages that leave the image.
struct LevelLayout {
  static constexpr int kMargin = 8;

  int width;
  int height;
  int count;  ///< Of candidates.
  int pitch = round_up(divide_up(width, 2), kMargin) + 2 * kMargin;
  size_t plane = static_cast<size_t>(2 * (height + 2)) * pitch;

  VERGENCE_HD int node(int x, int y) const {
    return (((x + y) & 1) * (height + 2) + y + 1) * pitch + kMargin + (x >> 1);
  }
  VERGENCE_HD size_t cell(int node, int candidate) const { return candidate * plane + node; }
  VERGENCE_HD size_t cells() const { return count * plane; }
};

/// `Cost` is float, or uint16_t.
template <class Cost>
struct LevelView : LevelLayout {
  int16_t* indices;
  Cost* data;
  Cost* messages;
  uint8_t* edges;  ///< For each node, a bit for each side that has an image edge.

  /// The messages that come in from that side.
  VERGENCE_HD Cost* from(int side) const { return messages + side * cells(); }

  VERGENCE_HD float incoming(size_t cell) const {
    return (static_cast<float>(from(kLeftSide)[cell]) + static_cast<float>(from(kRightSide)[cell])) +
           (static_cast<float>(from(kUpSide)[cell]) + static_cast<float>(from(kDownSide)[cell]));
  }
};

template <class Cost>
VERGENCE_HD Cost to_cost(float value) {
  if constexpr (std::is_same_v<Cost, float>) {
    return value;
  } else {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): costs are never negative, and the SIMD body rounds alike.
    return static_cast<Cost>(std::min(value, float{UINT16_MAX}) + 0.5F);
  }
}

/// Starts with every cell 0.
template <class Cost>
class Level {
 public:
  Level(Device& device, const LevelLayout& layout)
      : layout_(layout),
        storage_(device, layout.cells() * (kCostPlanes * sizeof(Cost) + sizeof(int16_t)) + layout.plane) {
    storage_.clear();
  }

  LevelView<Cost> view() {
    auto* data = reinterpret_cast<Cost*>(storage_.data());
    auto* indices = reinterpret_cast<int16_t*>(data + kCostPlanes * layout_.cells());
    return {layout_, indices, data, data + layout_.cells(),
            reinterpret_cast<uint8_t*>(indices + layout_.cells())};
  }

 private:
  static constexpr int kCostPlanes = 1 + kSideCount;

  LevelLayout layout_;
  Buffer<uint8_t> storage_;
};

}  // namespace vergence
