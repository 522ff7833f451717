// The first pass of four paths: adds up the two along each column.
#include "gpu/sgm/both_ways.cuh"
#include "gpu/sgm/partial_sums.cuh"

namespace vergence {
namespace {

template <int K>
using ColumnWalk = BothWays<K, std::max(1, 64 / K)>;

template <int K>
__global__ void __launch_bounds__(2 * kWarpSize, kBlocksPerProcessor<K>)
    columns_kernel(const __grid_constant__ PathJob job, const PartialSums<K, 4> partial,
                   uint8_t* checkpoints) {
  const LaneShare<K> share(job.cost);
  ColumnWalk<K> column(job, job.directions, share, checkpoints);
  column.walk_on([&](int first_step, const auto& walk) {
    walk([&](int j, const uint32_t(&sums)[K / 2]) {
      partial.store(0, column.line().pixel_at(first_step + j), share, sums);
    });
  });
}

}  // namespace

void walk_columns_on_gpu(Device& device, const PathJob& job, uint8_t* partial_sums) {
  with_lane_share(job.cost.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    Buffer<uint8_t> checkpoints(device,
                                ColumnWalk<kShare>::checkpoint_bytes(job.cost.width, job.cost.height));
    launch(device, columns_kernel<kShare>, job.cost.width, 2 * kWarpSize, job,
           PartialSums<kShare, 4>(job.cost, partial_sums), checkpoints.data());
  });
}

}  // namespace vergence
