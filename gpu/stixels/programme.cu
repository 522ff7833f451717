#include "gpu/runtime/launch.cuh"
#include "gpu/stixels/programme.h"

namespace vergence {
namespace {

constexpr int kMostRelaxers = 512;
constexpr int kWordsPerRow = 4;
constexpr size_t kSharedBudget = 46 << 10;

/// A block solves a column. While the first warp settles row v, the others extend the objects that begin
/// on it to every higher row, so that one barrier a row is enough. Tall columns work in `spill`.
template <bool InShared>
__global__ void __launch_bounds__(kWarpSize + kMostRelaxers)
    programme_kernel(const __grid_constant__ ProgrammeJob job, int* spill) {
  extern __shared__ int shared_rows[];
  __shared__ ObjectStart starts[2];
  const int column = blockIdx.x;
  const int rows = job.model.rows;
  const ColumnTables tables = job.tables(column);
  int* const sums = InShared ? shared_rows : spill + kWordsPerRow * job.boundary(column, 0);
  int* const counts = sums + rows + 1;
  int* const firsts = counts + rows + 1;
  auto* const cheapest = reinterpret_cast<float*>(firsts + rows + 1);
  for (int v = threadIdx.x; v <= rows; v += blockDim.x) {
    sums[v] = tables.sums[v];
    counts[v] = tables.counts[v];
    firsts[v] = 0;
    cheapest[v] = kNever;
  }
  RowSettler settler(job.model);
  RowFacts facts = tables.facts[0];
  if (threadIdx.x == 0) starts[0] = settler.start();
  __syncthreads();

  for (int v = 0; v < rows; ++v) {
    if (threadIdx.x == 0) {
      const RowFacts next = tables.facts[std::min(v + 1, rows - 1)];
      settler.settle(v, facts, cheapest[v], firsts[v], sums, counts, tables.links[v]);
      starts[(v + 1) % 2] = settler.start();
      facts = next;
    } else if (threadIdx.x >= kWarpSize) {
      // From the top down, so that a thread keeps its rows and their costs stay in the cache.
      for (int top = rows - 1 - (static_cast<int>(threadIdx.x) - kWarpSize); top > v;
           top -= blockDim.x - kWarpSize) {
        const float mean = mean_of(sums[top + 1] - sums[v], counts[top + 1] - counts[v]);
        const float* costs = tables.object_costs + __float2int_rn(mean);
        float cost = starts[v % 2].cost(mean) +
                     (__ldg(costs + (top + 1) * job.stride) - __ldg(costs + v * job.stride));
        if (v == 0 && tables.facts[top].ground_disparity > 0) cost += RowSettler::kLn2;
        if (cost < cheapest[top]) {
          cheapest[top] = cost;
          firsts[top] = v;
        }
      }
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) job.ends[column] = settler.end();
}

}  // namespace

void run_programme_on_gpu(Device& device, const ProgrammeJob& job) {
  const size_t bytes = sizeof(int) * kWordsPerRow * (job.model.rows + 1);
  const int threads = kWarpSize + std::min(kMostRelaxers, round_up(job.model.rows, kWarpSize));
  if (bytes <= kSharedBudget)
    return launch_with_shared(programme_kernel<true>, job.columns, threads, bytes, job, nullptr);
  Buffer<int> spill(device, kWordsPerRow * job.boundary(job.columns, 0));
  launch(programme_kernel<false>, job.columns, threads, job, spill.data());
}

}  // namespace vergence
