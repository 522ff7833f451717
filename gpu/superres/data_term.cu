#include "gpu/runtime/atomics.h"
#include "gpu/runtime/team.h"
#include "gpu/superres/sample_tile.h"

namespace vergence {
namespace {

using TileTeam = Team<256>;

/// A frame's samples lie `scale` pixels apart, so with dense rows a warp would meet in a few of the banks of
/// shared memory. The second half of each row is therefore moved by one cell, and every other four rows by
/// two.
struct StaggeredLayout {
  static constexpr int kPitch = 72;

  VERGENCE_HD static int column(int x) { return x + (x >> 5); }
  VERGENCE_HD static int row(int y) { return y * kPitch + (y >> 1 & 2); }
};

struct DepositInShared {
  int* pull;

  VERGENCE_HD void operator()(int cell, int amount) const { atomic_add(pull[cell], amount); }
};

__global__ void __launch_bounds__(TileTeam::kThreads) project_tile(const __grid_constant__ TileWork work) {
  constexpr int kShare = divide_up(kPatchCells, TileTeam::kThreads);
  __shared__ float patch[StaggeredLayout::kPitch * kPatchHeight];
  __shared__ int pull[StaggeredLayout::kPitch * kPatchHeight];
  wait_for_earlier_kernels();
  const SampleTile tile(work, blockIdx.x, blockIdx.y, blockIdx.z);
  const bool is_inner = work.pull.contains(tile.left, tile.top) &&
                        work.pull.contains(tile.left + kPatchWidth - 1, tile.top + kPatchHeight - 1);
  // Calls `visit(cell, pixel)` for each of this thread's cells. An inner tile has no loop to mirror in, so
  // all its loads start at once.
  const auto visit_cells = [&](const auto& image, const auto& visit) {
    const auto visit_with = [&](const auto& pixel_at) {
#pragma unroll
      for (int k = 0; k < kShare; ++k) {
        const unsigned place = threadIdx.x + k * TileTeam::kThreads;
        const int x = place % kPatchWidth;
        const int y = place / kPatchWidth;
        if (k + 1 < kShare || place < kPatchCells)
          visit(StaggeredLayout::column(x) + StaggeredLayout::row(y), *pixel_at(x, y));
      }
    };
    auto* const corner = is_inner ? &image(tile.left, tile.top, tile.channel) : nullptr;
    if (is_inner) return visit_with([&](int x, int y) { return corner + (y * image.width + x); });
    visit_with([&](int x, int y) { return &tile.pixel(image, x, y); });
  };
  visit_cells(work.blurred, [&](int cell, float pixel) {
    patch[cell] = pixel;
    pull[cell] = 0;
  });
  __syncthreads();

  int64_t energy = 0;
  for (int index = tile.first + threadIdx.x; index < tile.end; index += TileTeam::kThreads)
    energy += tile.project<StaggeredLayout>(work, index, patch, DepositInShared{pull});
  energy = TileTeam::reduce(energy);
  if (threadIdx.x == 0) work.energies[tile.number] = static_cast<double>(energy);
  visit_cells(work.pull, [&](int cell, int& pixel) { atomic_add(pixel, pull[cell]); });
}

}  // namespace

void project_tiles_on_gpu(Device& device, const TileWork& work) {
  const dim3 tiles(divide_up(work.pull.width, kSampleTileWidth),
                   divide_up(work.pull.height, kSampleTileHeight), work.pull.channels);
  launch_early(device, project_tile, tiles, TileTeam::kThreads, work);
}

}  // namespace vergence
