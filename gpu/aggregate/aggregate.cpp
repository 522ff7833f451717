#include "gpu/aggregate/aggregate_kernels.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct ArrangeRightArms {
  ImageView<const uint8_t> arms;  ///< Null if the right image cuts no arm.
  int last_match;
  ImageView<uint8_t> arranged;

  VERGENCE_HD void operator()(int column, int y) const {
    const int x = last_match - column;
    for (int arm = 0; arm < arranged.channels; ++arm) {
      arranged(column, y, arm) = arms.has_column(x) ? arms(x, y, arm) : int{kMaxArm};
    }
  }
};

/// Runs `pass(from, to)` repeatedly, between two volumes.
template <class Cell, class Pass>
Volume<Cell> repeat(Device& device, const Volume<Cell>& volume, int passes, const Pass& pass) {
  Volume<Cell> result(device, volume.shape());
  pass(volume.view(), result.data());
  if (passes == 1) return result;
  Volume<Cell> spare(device, volume.shape());
  for (int i = 1; i < passes; ++i) {
    pass(result.view(), spare.data());
    std::swap(result, spare);
  }
  return result;
}

template <class Cell>
Volume<Cell> square_passes(Device& device, const Volume<Cell>& volume, int passes) {
  return repeat(device, volume, passes, [&](const VolumeView<const Cell>& from, Cell* to) {
    if (!device.is_cuda()) {
      square_pass_on_cpu(device, from, to);
    } else if constexpr (kBuiltWithCuda) {
      square_pass_on_gpu(device, from, to);
    }
  });
}

template <class Cell>
Volume<Cell> cross_passes(Device& device, const Volume<Cell>& volume, const Image<uint8_t>& left_arms,
                          const Image<uint8_t>& right_arms, int max_arm, int passes) {
  const VolumeShape& shape = volume.shape();
  Image<uint8_t> arranged(device, shape.width + shape.stride, shape.height, 4);
  for_each(device, arranged.width(), arranged.height(),
           ArrangeRightArms{right_arms.view(), shape.width - 1 - shape.range.min, arranged.writable()});
  Buffer<uint32_t> row_sums(device, shape.cells());
  const CrossJob job{shape, left_arms.view(), arranged.view(), max_arm, row_sums.data()};
  return repeat(device, volume, passes, [&](const VolumeView<const Cell>& from, Cell* to) {
    if (!device.is_cuda()) {
      cross_pass_on_cpu(device, job, from.data, to);
    } else if constexpr (kBuiltWithCuda) {
      cross_pass_on_gpu(device, job, from.data, to);
    }
  });
}

}  // namespace

template <class Cell>
Volume<Cell> aggregate(Device& device, const Volume<Cell>& volume, const Picture& left_grey,
                       const Picture& right_grey, ArmSettings settings, int passes) {
  if (settings.max_arm == 1) return square_passes(device, volume, passes);
  return cross_passes(device, volume, find_arms(device, left_grey, settings),
                      find_arms(device, right_grey, settings), settings.max_arm, passes);
}

template Volume<uint8_t> aggregate(Device&, const Volume<uint8_t>&, const Picture&, const Picture&,
                                   ArmSettings, int);
template Volume<uint16_t> aggregate(Device&, const Volume<uint16_t>&, const Picture&, const Picture&,
                                    ArmSettings, int);

Volume<uint8_t> box_mean(Device& device, const Volume<uint8_t>& volume, const Picture& grey, int radius) {
  if (radius == 1) return square_passes(device, volume, 1);
  constexpr int kAboveAnyDifference = 256;
  return cross_passes(device, volume, find_arms(device, grey, {kAboveAnyDifference, radius}), {}, radius, 1);
}

}  // namespace vergence
