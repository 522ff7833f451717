#include "gpu/runtime/atomics.h"
#include "gpu/runtime/launch.cuh"
#include "gpu/superres/sample_tile.h"

namespace vergence {
namespace {

constexpr int kTileThreads = 256;

struct DepositInShared {
  int* pull;

  VERGENCE_HD void operator()(int cell, int amount) const { atomic_add(pull[cell], amount); }
};

__global__ void __launch_bounds__(kTileThreads) project_tile(const __grid_constant__ TileWork work) {
  __shared__ float patch[kPatchCells];
  __shared__ int pull[kPatchCells];
  const SampleTile tile(work, blockIdx.x, blockIdx.y, blockIdx.z);
  for (int cell = threadIdx.x; cell < kPatchCells; cell += kTileThreads) {
    patch[cell] = tile.pixel(work.blurred, cell % kPatchWidth, cell / kPatchWidth);
    pull[cell] = 0;
  }
  __syncthreads();

  int64_t energy = 0;
  for (int index = tile.first + threadIdx.x; index < tile.end; index += kTileThreads)
    energy += tile.project(work, index, patch, DepositInShared{pull});
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    energy += __shfl_down_sync(kAllLanes, energy, distance);
  if (threadIdx.x % kWarpSize == 0) atomic_add(*work.energy, energy);
  __syncthreads();

  for (int cell = threadIdx.x; cell < kPatchCells; cell += kTileThreads)
    atomic_add(tile.pixel(work.pull, cell % kPatchWidth, cell / kPatchWidth), pull[cell]);
}

}  // namespace

void project_tiles_on_gpu(Device& device, const TileWork& work) {
  const dim3 tiles(divide_up(work.pull.width, kSampleTileWidth),
                   divide_up(work.pull.height, kSampleTileHeight), work.pull.channels);
  launch(device, project_tile, tiles, kTileThreads, work);
}

}  // namespace vergence
