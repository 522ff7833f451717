#include "gpu/network/band.cuh"

namespace vergence {
namespace {

constexpr int kCorrelateWarps = 4;
constexpr int kVectorBytes = sizeof(uint4);
// The band's corners land in a margin on each side; one more vector spreads the rows over the banks.
constexpr int kBandVectors = kBandCells / kVectorBytes + 3;

template <int Channels>
__global__ void __launch_bounds__(kWarpSize* kCorrelateWarps)
    correlate(const __grid_constant__ Correlation work) {
  __shared__ uint4 bands[kCorrelateWarps][kTileRows][kBandVectors];
  auto& band = bands[threadIdx.y];
  const int width = work.cost.width;
  const int first = (blockIdx.x * kCorrelateWarps + threadIdx.y) * kTileRows;
  const int y = blockIdx.y;
  const int first_cell = blockIdx.z * kBandCells;
  if (first >= width) return;
  const auto piece_of = [&](const std::byte* view, int slab, int x) {
    return load_piece(reinterpret_cast<const uint4*>(view) + slab_start<Channels>(width, y, slab),
                      work.stored_column(x), width);
  };

  const auto store = [&](int pixel, int cell, float product, bool is_inside) {
    const float cost = fminf(fmaxf(fmaf(-work.gain, product, work.gain), 0), static_cast<float>(work.cap));
    reinterpret_cast<uint8_t*>(band[pixel])[kVectorBytes + cell] =
        is_inside ? __float2int_rn(cost) : work.outside_cost();
  };
  multiply_band<Channels>(work.own, work.other, width, first, work.cost.range.min + first_cell, piece_of,
                          store);
  __syncwarp();

  constexpr int kVectors = kBandCells / kVectorBytes;
  VERGENCE_UNROLL
  for (int i = threadIdx.x; i < kTileRows * kVectors; i += kWarpSize) {
    const int cell = first_cell + i % kVectors * kVectorBytes;
    if (first + i / kVectors < width && cell < work.cost.stride)
      *reinterpret_cast<uint4*>(work.cost.at(first + i / kVectors, y) + cell) =
          band[i / kVectors][1 + i % kVectors];
  }
}

}  // namespace

void correlate_on_gpu(Device& device, const Correlation& work) {
  const dim3 blocks(divide_up(work.cost.width, kCorrelateWarps * kTileRows), work.cost.height,
                    divide_up(work.cost.stride, kBandCells));
  launch(device, work.channels == kWideNetwork ? correlate<kWideNetwork> : correlate<kNarrowNetwork>, blocks,
         dim3(kWarpSize, kCorrelateWarps), work);
}

}  // namespace vergence
