// The two tuned bodies of an aggregation pass.
#pragma once

#include "gpu/aggregate/aggregate.h"

namespace vergence {

/// A row sum is stored with its pixel count in the lowest bits.
inline constexpr int kCountBits = 6;
inline constexpr uint32_t kCountMask = (1U << kCountBits) - 1;

struct CrossJob {
  VolumeShape shape;
  ImageView<const uint8_t> left_arms;
  ImageView<const uint8_t> right_arms;  ///< Mirrored and padded: see right_arms_at.
  int max_arm;
  uint32_t* row_sums;  ///< A volume, between the horizontal and the vertical half of a pass.

  /// The right image's arms at the matches of (x, y), by disparity index.
  VERGENCE_HD const uint8_t* right_arms_at(int x, int y, int arm) const {
    return &right_arms(shape.width - 1 - x, y, arm);
  }

  /// Running sums are kept only as far back as an arm reaches, in a ring of this many.
  VERGENCE_HD int ring_size() const { return 2 << highest_bit(2 * max_arm + 1); }
};

void cross_pass_on_cpu(Device& device, const CrossJob& job, const uint8_t* from, uint8_t* to);
void cross_pass_on_cpu(Device& device, const CrossJob& job, const uint16_t* from, uint16_t* to);
template <class Cell>
void cross_pass_on_gpu(Device& device, const CrossJob& job, const Cell* from, Cell* to);

// With arms of one pixel every region is the same 3×3 square, which needs no arms and no running sums.
void square_pass_on_cpu(Device& device, const VolumeView<const uint8_t>& from, uint8_t* to);
void square_pass_on_cpu(Device& device, const VolumeView<const uint16_t>& from, uint16_t* to);
template <class Cell>
void square_pass_on_gpu(Device& device, const VolumeView<const Cell>& from, Cell* to);

}  // namespace vergence
