// A warp counts the votes for one outlier at a time, with a row of its region on each lane.
#include "gpu/refine/vote_kernels.h"
#include "gpu/runtime/warp.cuh"

namespace vergence {
namespace {

/// The votes are counted this many disparities at a time.
constexpr int kVoteBins = 256;
constexpr int kVotingWarps = 4;
/// Outliers come in clumps, so a warp that took more pixels would keep the others waiting.
constexpr int kPixelsPerVotingWarp = 8;

__device__ void vote_as_warp(const VoteJob& job, int x, int y, int (&bins)[kVoteBins]) {
  const int lane = static_cast<int>(threadIdx.x);
  const int top = job.top_of(x, y);
  const int bottom = job.bottom_of(x, y);
  int winner = 0;
  int most = 0;
  int total = 0;
  for (int lowest = job.settings.lowest; lowest != VoteRun::kAbstains;) {
    int counted = 0;
    int next = VoteRun::kAbstains;  // This is the lowest vote above the bins.
    for (int row = top + lane; row <= bottom; row += kWarpSize) {
      job.count_row(x, row, [&](int vote, int count) {
        counted += count;
        if (vote >= lowest + kVoteBins) {
          next = std::min(next, vote);
        } else if (vote >= lowest) {
          atomicAdd(&bins[vote - lowest], count);
        }
      });
    }
    __syncwarp();
    // The least key is that of the fullest bin, and of the lowest on a tie.
    int key = INT32_MAX;
#pragma unroll
    for (int bin = lane; bin < kVoteBins; bin += kWarpSize) {
      key = std::min(key, bin - bins[bin] * kVoteBins);
      bins[bin] = 0;
    }
    __syncwarp();
    key = warp_min(key);
    const int bin = key & (kVoteBins - 1);
    if (const int votes = (bin - key) / kVoteBins; votes > most) {
      winner = lowest + bin;
      most = votes;
    }
    total = warp_sum(counted);
    lowest = warp_min(next);
  }
  if (lane == 0) job.decide(x, y, winner, most, total);
}

__global__ void __launch_bounds__(kVotingWarps* kWarpSize) vote_kernel(const __grid_constant__ VoteJob job) {
  __shared__ int bins[kVotingWarps][kVoteBins];
  wait_for_earlier_kernels();
  const int lane = static_cast<int>(threadIdx.x);
  const int first_x = static_cast<int>(blockIdx.x) * kPixelsPerVotingWarp;
  const int y = static_cast<int>(blockIdx.y * kVotingWarps + threadIdx.y);
  const bool is_outlier = lane < kPixelsPerVotingWarp && job.classes.contains(first_x + lane, y) &&
                          job.classes(first_x + lane, y) != kConsistent;
  uint32_t outliers = __ballot_sync(kAllLanes, is_outlier ? 1 : 0);
  if (outliers == 0) return;
  for (int bin = lane; bin < kVoteBins; bin += kWarpSize) bins[threadIdx.y][bin] = 0;
  __syncwarp();
  for (; outliers != 0; outliers &= outliers - 1)
    vote_as_warp(job, first_x + lowest_bit(outliers), y, bins[threadIdx.y]);
}

}  // namespace

void vote_on_gpu(Device& device, const VoteJob& job) {
  launch_early(
      device, vote_kernel,
      dim3(divide_up(job.classes.width, kPixelsPerVotingWarp), divide_up(job.classes.height, kVotingWarps)),
      dim3(kWarpSize, kVotingWarps), job);
}

}  // namespace vergence
