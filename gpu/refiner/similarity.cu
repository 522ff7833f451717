#include "gpu/network/band.cuh"
#include "gpu/refiner/similarity_kernels.h"

namespace vergence {
namespace {

constexpr int kSimilarityWarps = 4;
static_assert(kSimilarityTile == kTileRows);

/// Orders the cells by similarity, and then by falling index, which it keeps in its low 16 bits.
__device__ int rank_of(int similarity, int index) {
  return similarity * 0x10000 + (0xFFFF - index);
}

template <int Channels>
__global__ void __launch_bounds__(kWarpSize* kSimilarityWarps)
    compare_views(const __grid_constant__ SimilarityWork work) {
  constexpr int kCellPieces = kSimilarityTile * sizeof(int16_t) / sizeof(uint4);
  // The band's corners land in a margin on each side.
  __shared__ uint4 bands[kSimilarityWarps][(kBandCells + 2 * kTileRows) * kCellPieces];
  uint4* band = bands[threadIdx.y] + kTileRows * kCellPieces;
  const int width = work.best.width;
  const int first = (blockIdx.x * kSimilarityWarps + threadIdx.y) * kTileRows;
  const int y = blockIdx.y;
  if (first >= width) return;
  const auto piece_of = [&](const std::byte* view, int slab, int x) {
    return load_piece(reinterpret_cast<const uint4*>(view) + slab_start<Channels>(width, y, slab), x, width);
  };

  int upper_best = INT_MIN;
  int lower_best = INT_MIN;
  for (int first_cell = 0; first_cell < work.volume.range.count; first_cell += kBandCells) {
    const unsigned cells = min(kBandCells, work.volume.range.count - first_cell);
    // Beyond the right view the features load as zeros, so the product is 0 as it should be.
    const auto store = [&](int pixel, int cell, float product, bool /*is_inside*/) {
      const int similarity = __float2int_rn(product * kSimilarityScale);
      reinterpret_cast<int16_t*>(band)[cell * kSimilarityTile + pixel] = similarity;
      const int rank = static_cast<unsigned>(cell) < cells ? rank_of(similarity, first_cell + cell) : INT_MIN;
      if (pixel == threadIdx.x / kPiecesInSlab) {
        upper_best = max(upper_best, rank);
      } else {
        lower_best = max(lower_best, rank);
      }
    };
    multiply_band<Channels>(work.left, work.right, width, first, work.volume.range.min + first_cell, piece_of,
                            store);
    __syncwarp();
    auto* target = reinterpret_cast<uint4*>(work.volume.at(first, y)) + first_cell * kCellPieces;
    for (int i = threadIdx.x; i < cells * kCellPieces; i += kWarpSize) target[i] = band[i];
    __syncwarp();
  }

  VERGENCE_UNROLL
  for (int half = 0; half < 2; ++half) {
    int best = half == 0 ? upper_best : lower_best;
    best = max(best, __shfl_xor_sync(kAllLanes, best, 1));
    best = max(best, __shfl_xor_sync(kAllLanes, best, 2));
    const int x = first + threadIdx.x / kPiecesInSlab + 8 * half;
    if (x < width && threadIdx.x % kPiecesInSlab == 0) work.best(x, y) = 0xFFFF - (best & 0xFFFF);
  }
}

}  // namespace

void similarity_on_gpu(Device& device, const SimilarityWork& work) {
  launch(device, work.channels == kWideNetwork ? compare_views<kWideNetwork> : compare_views<kNarrowNetwork>,
         dim3(divide_up(work.best.width, kSimilarityWarps * kTileRows), work.best.height),
         dim3(kWarpSize, kSimilarityWarps), work);
}

}  // namespace vergence
