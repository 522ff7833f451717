#include "gpu/sequence/corners.h"

#include <cmath>

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kTensorBlock = 4;
constexpr double kCornerCells = 800;

struct StructureTensor {
  float xx;
  float xy;
  float yy;
};

struct SumBlockTensors {
  GreyLevel grey;
  ImageView<StructureTensor> tensors;

  VERGENCE_HD void operator()(int column, int row) const {
    float sums[3][kTensorBlock] = {};
    for (int j = 0; j < kTensorBlock; ++j) {
      const float* values = grey.row(row * kTensorBlock + j) + column * kTensorBlock;
      VERGENCE_VECTORISE
      for (int i = 0; i < kTensorBlock; ++i) {
        const float x = values[i + 1] - values[i - 1];
        const float y = values[i + grey.stride] - values[i - grey.stride];
        sums[0][i] += x * x;
        sums[1][i] += x * y;
        sums[2][i] += y * y;
      }
    }
    const auto total = [&](int k) { return (sums[k][0] + sums[k][1]) + (sums[k][2] + sums[k][3]); };
    tensors(column, row) = {total(0), total(1), total(2)};
  }
};

struct PickCorners {
  [[maybe_unused]] static constexpr int kBlockRows = 1;
  ImageView<const StructureTensor> tensors;
  ImageView<const uint8_t> classes;
  int cell;  ///< Its side, in blocks.
  ImageView<Corner> corners;

  VERGENCE_HD void operator()(int column, int row) const {
    constexpr int kRim = 2;
    Corner best{-1, -1};
    float strongest = 0;
    for (int j = std::max(row * cell, 0 + kRim); j < std::min((row + 1) * cell, tensors.height - 1); ++j) {
      for (int i = std::max(column * cell, 0 + kRim); i < std::min((column + 1) * cell, tensors.width - 1);
           ++i) {
        StructureTensor sum{};
        for (int k = 0; k < 4; ++k) {
          const StructureTensor& part = tensors(i - k % 2, j - k / 2);
          sum = {sum.xx + part.xx, sum.xy + part.xy, sum.yy + part.yy};
        }
        const float strength = corner_strength(sum.xx, sum.xy, sum.yy);
        if (classes(i * kTensorBlock, j * kTensorBlock) != kConsistent || strength <= strongest) continue;
        strongest = strength;
        best = {i * kTensorBlock, j * kTensorBlock};
      }
    }
    corners(column, row) = best;
  }
};

}  // namespace

Buffer<Corner> find_corners(Device& device, const SequenceFrame& frame) {
  const FrameView view = frame.view();
  Image<StructureTensor> tensors(device, divide_up(view.grey.width, kTensorBlock),
                                 divide_up(view.grey.height, kTensorBlock));
  for_each(device, tensors.width(), tensors.height(), SumBlockTensors{view.grey, tensors.writable()});
  const int cell = std::max(
      2, static_cast<int>(std::lround(std::sqrt(static_cast<double>(tensors.size()) / kCornerCells))));
  const int columns = divide_up(tensors.width(), cell);
  const int rows = divide_up(tensors.height(), cell);
  Buffer<Corner> corners(device, static_cast<size_t>(columns) * rows);
  for_each(device, columns, rows,
           PickCorners{tensors.view(), view.classes, cell, {corners.data(), columns, rows}});
  return corners;
}

}  // namespace vergence
