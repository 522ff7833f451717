// Picks the winners with a block for each row: from stored sums, or as the second pass of SGM, which walks
// the two paths along the row on the way.
#include "gpu/sgm/both_ways.cuh"
#include "gpu/sgm/partial_sums.cuh"
#include "gpu/sgm/row_selector.cuh"

namespace vergence {
namespace {

template <int K>
constexpr int kRowSteps = std::max(1, 32 / K);

template <int K, int Paths>
__global__ void __launch_bounds__(2 * kWarpSize, kBlocksPerProcessor<K>)
    finish_kernel(const __grid_constant__ PathJob job, const PartialSums<K, Paths> partial,
                  uint8_t* checkpoints, const __grid_constant__ WinnerViews winners) {
  constexpr int kSteps = kRowSteps<K>;
  __shared__ RowMemory<K, kSteps> memory;
  memory.begin(job.cost, winners);
  const LaneShare<K> share(job.cost);
  BothWays<K, kSteps> row(job, &job.directions[Paths - 2], share, checkpoints);
  const StraightLine& line = row.line();
  select_outwards(memory, job.cost, share, winners, [&](auto& selector, int heading) {
    row.walk_on([&](int first_step, const auto& walk) {
      // These are not needed before the opposite path has been walked, by when they have arrived.
      typename PartialSums<K, Paths>::Loaded others[kSteps];
#pragma unroll
      for (int j = 0; j < kSteps; ++j) others[j] = partial.load(line.pixel_at(first_step + j), share);
      if (const int soon = first_step + kSteps; soon + kSteps <= line.length)
        partial.template prefetch<kSteps>(line.pixel_at(heading > 0 ? soon : soon + kSteps - 1), share);
      walk([&](int j, uint32_t(&sums)[K / 2]) {
        others[j].add_to(sums);
        selector.take(j, sums);
      });
      selector.finish_stretch(heading > 0 ? first_step : line.length - 1 - first_step);
    });
  });
}

template <int K>
__global__ void __launch_bounds__(2 * kWarpSize)
    select_kernel(const __grid_constant__ VolumeView<const uint16_t> volume,
                  const __grid_constant__ WinnerViews winners) {
  constexpr int kSteps = std::max(1, 64 / K);
  __shared__ RowMemory<K, kSteps> memory;
  memory.begin(volume, winners);
  __syncthreads();
  const LaneShare<K> share(volume);
  select_outwards(memory, volume, share, winners, [&](auto& selector, int heading) {
    struct Stretch {
      LaneCells<K, uint16_t> sums[kSteps];
    };
    const auto load = [&](int first_x) {
      Stretch stretch;
#pragma unroll
      for (int j = 0; j < kSteps; ++j) {
        const int x = clamp_index(first_x + heading * j, volume.width);
        stretch.sums[j] =
            LaneCells<K, uint16_t>::load(volume.at(x, static_cast<int>(blockIdx.x)) + share.offset);
      }
      return stretch;
    };
    int first_x = memory.middle(volume) - (heading > 0 ? 0 : 1);
    Stretch next = load(first_x);
    for (; winners.left.has_column(first_x); first_x += heading * kSteps) {
      const Stretch stretch = next;
      next = load(first_x + heading * kSteps);
      for_steps<kSteps>(heading > 0 ? volume.width - first_x : first_x + 1,
                        [&](int j) { selector.take(j, stretch.sums[j].words); });
      selector.finish_stretch(first_x);
    }
  });
}

template <int K, int Paths>
void match_with_paths(Device& device, const PathJob& job, const WinnerViews& winners) {
  Buffer<uint8_t> partial(device, PartialSums<K, Paths>::bytes(job.cost));
  (Paths == 4 ? walk_columns_on_gpu : sweep_on_gpu)(device, job, partial.data());
  Buffer<uint8_t> checkpoints(device,
                              BothWays<K, kRowSteps<K>>::checkpoint_bytes(job.cost.height, job.cost.width));
  launch(device, finish_kernel<K, Paths>, job.cost.height, 2 * kWarpSize, job,
         PartialSums<K, Paths>(job.cost, partial.data()), checkpoints.data(), winners);
}

}  // namespace

void match_on_gpu(Device& device, const PathJob& job, const WinnerViews& winners) {
  with_lane_share(job.cost.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    (job.paths == 4 ? match_with_paths<kShare, 4> : match_with_paths<kShare, 8>)(device, job, winners);
  });
}

void select_on_gpu(Device& device, const VolumeView<const uint16_t>& sums, const WinnerViews& winners) {
  with_lane_share(sums.stride, [&](auto share) {
    launch(device, select_kernel<decltype(share)::value>, sums.height, 2 * kWarpSize, sums, winners);
  });
}

}  // namespace vergence
