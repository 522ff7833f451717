#include "gpu/network/tensor_tile.cuh"

namespace vergence {
namespace {

// A warp takes one tile of pixels through this many disparities: a slanted band of tiles of partners.
constexpr int kBandCells = 128;
constexpr int kBandTiles = (kBandCells + kTileRows) / kTileColumns;
constexpr int kCorrelateWarps = 4;
constexpr int kVectorBytes = sizeof(uint4);
// The band's corners land in a margin on each side; one more vector spreads the rows over the banks.
constexpr int kBandVectors = kBandCells / kVectorBytes + 3;

template <int Channels>
__global__ void __launch_bounds__(kWarpSize* kCorrelateWarps)
    correlate(const __grid_constant__ Correlation work) {
  constexpr int kSlabs = Channels / kSlabChannels;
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

  const int row = threadIdx.x / kPiecesInSlab;
  const int column = 2 * (threadIdx.x % kPiecesInSlab);
  uint4 own[2 * kSlabs];
  VERGENCE_UNROLL
  for (int i = 0; i < 2 * kSlabs; ++i) own[i] = piece_of(work.own, i / 2, first + row + i % 2 * 8);

  const int first_partner = first - work.cost.range.min - first_cell - kBandCells;
  VERGENCE_UNROLL
  for (int offset = 0; offset < kBandTiles * kTileColumns; offset += kTileColumns) {
    TileSums sums{};
    VERGENCE_UNROLL
    for (int slab = 0; slab < kSlabs; ++slab)
      add_product(sums, own[2 * slab], own[2 * slab + 1],
                  piece_of(work.other, slab, first_partner + offset + row));
    VERGENCE_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int pixel = row + i / 2 * 8;
      const int partner = offset + column + i % 2;
      const float cost =
          fminf(fmaxf(fmaf(-work.gain, sums.values[i], work.gain), 0), static_cast<float>(work.cap));
      const bool is_inside = static_cast<unsigned>(first_partner + partner) < static_cast<unsigned>(width);
      reinterpret_cast<uint8_t*>(band[pixel])[kVectorBytes + kBandCells + pixel - partner] =
          is_inside ? __float2int_rn(cost) : work.outside_cost();
    }
  }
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

void correlate_on_gpu(const Correlation& work) {
  const dim3 blocks(divide_up(work.cost.width, kCorrelateWarps * kTileRows), work.cost.height,
                    divide_up(work.cost.stride, kBandCells));
  launch(work.channels == kWideNetwork ? correlate<kWideNetwork> : correlate<kNarrowNetwork>, blocks,
         dim3(kWarpSize, kCorrelateWarps), work);
}

}  // namespace vergence
