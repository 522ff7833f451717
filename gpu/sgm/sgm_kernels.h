// What the tuned bodies of SGM are given.
#pragma once

#include "gpu/sgm/sgm.h"

namespace vergence {

inline constexpr int kMaxPaths = 8;

struct Penalties {
  uint16_t from_lower;   ///< P1 for coming from d − 1.
  uint16_t from_higher;  ///< P1 for coming from d + 1.
  uint16_t jump;         ///< P2.
};

struct Direction {
  int dx;
  int dy;
  /// Whether there is an edge on the step into (x, y) is `edge_bit` of the flags at (x + edge_dx, y +
  /// edge_dy).
  int edge_bit;
  int edge_dx;
  int edge_dy;
  Penalties penalties[3];  ///< By the number of images that have an edge.
};

struct PathJob {
  VolumeView<const uint8_t> cost;
  ImageView<const uint8_t> left_edges;
  /// Null unless edges are tested in both images. Mirrored and padded: see right_edges_at.
  ImageView<const uint8_t> right_edges;
  Direction
      directions[kMaxPaths];  ///< In opposite pairs, the falling one first; the horizontal pair is last.
  int paths;

  /// The right image's flags for the step into (x, y), by disparity index.
  VERGENCE_HD const uint8_t* right_edges_at(const Direction& direction, int x, int y) const {
    return &right_edges(cost.width - x - direction.edge_dx, clamp_index(y + direction.edge_dy, cost.height));
  }
};

/// Volumes of one shape that lie one after another. `Cell` is uint8_t, or uint16_t for large penalties.
template <class Cell>
struct Planes : VolumeShape {
  Cell* data;
  int count;

  VERGENCE_HD Cell* plane(int index) const { return data + index * cells(); }
};

struct WinnerViews {
  ImageView<int16_t> left;
  ImageView<int16_t> right;
  ImageView<float> offset;
};

// Walks each direction into a plane of its own.
void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint8_t>& planes);
void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint16_t>& planes);
template <class Cell>
void walk_paths_on_gpu(Device& device, const PathJob& job, const Planes<Cell>& planes);

// All of SGM for paths of 8 bits. It begins with one of the other two, which fill PartialSums.
void match_on_gpu(Device& device, const PathJob& job, const WinnerViews& winners);
void walk_columns_on_gpu(Device& device, const PathJob& job, uint8_t* partial_sums);
void sweep_on_gpu(Device& device, const PathJob& job, uint8_t* partial_sums);

// Picks winners from stored sums.
void select_on_cpu(Device& device, const VolumeView<const uint16_t>& sums, const WinnerViews& winners);
void select_on_gpu(Device& device, const VolumeView<const uint16_t>& sums, const WinnerViews& winners);

}  // namespace vergence
