#include "gpu/runtime/launch.cuh"
#include "gpu/stixels/programme.h"

namespace vergence {
namespace {

constexpr int kMostRelaxers = 512;
constexpr size_t kSharedBudget = 46 << 10;

/// What a block keeps for each boundary between rows, and for the row above it.
struct RowState {
  int sum;
  int count;
  BestObject best;
};

/// An object from row `first` up to a thread's own row.
struct Extension {
  float mean = 0;
  int whole = -1;
  float cost_above = 0;
  float cost_below = 0;
};

struct Relaxer {
  const ColumnTables& tables;
  RowState* rows;
  int stride;

  /// Turns the extension from one row lower into this one. Its mean seldom rounds differently.
  __device__ void fetch(int first, int top, Extension& extension) const {
    extension.mean = mean_of(rows[top + 1].sum - rows[first].sum, rows[top + 1].count - rows[first].count);
    const int whole = __float2int_rn(extension.mean);
    if (whole != extension.whole)
      extension.cost_above = __ldg(tables.object_costs + ((top + 1) * stride + whole));
    extension.cost_below = __ldg(tables.object_costs + (first * stride + whole));
    extension.whole = whole;
  }

  __device__ void offer(int first, int top, const Extension& extension, const ObjectStart& start) const {
    float cost = start.cost(extension.mean) + (extension.cost_above - extension.cost_below);
    if (first == 0 && tables.facts[top].ground_disparity > 0) cost += RowSettler::kLn2;
    if (cost < rows[top].best.cost)
      rows[top].best = {cost, extension.mean, {static_cast<uint16_t>(first), start.below(extension.mean)}};
  }
};

/// A block solves a column. While the first warp settles row v, the others extend the objects that begin
/// on it to every higher row, so that one barrier a row is enough. Tall columns work in `spill`.
template <bool InShared>
__global__ void __launch_bounds__(kWarpSize + kMostRelaxers)
    programme_kernel(const __grid_constant__ ProgrammeJob job, RowState* spill) {
  __shared__ ObjectStart starts[2];
  const int height = job.model.rows;
  const ColumnTables tables = job.tables(blockIdx.x);
  RowState* const rows = InShared ? dynamic_shared<RowState>() : spill + job.boundary(blockIdx.x, 0);
  for (int v = threadIdx.x; v <= height; v += blockDim.x)
    rows[v] = {tables.sums[v], tables.counts[v], {kNever, 0, {}}};
  RowSettler settler(job.model);
  RowFacts facts = tables.facts[0];
  if (threadIdx.x == 0) starts[0] = settler.start();
  __syncthreads();

  // A thread's highest row is fetched a step ahead, so that the barrier hides the memory's latency.
  const Relaxer relaxer{tables, rows, job.stride};
  const int relaxers = static_cast<int>(blockDim.x) - kWarpSize;
  const int own_top = threadIdx.x < kWarpSize ? -1 : height - 1 - (static_cast<int>(threadIdx.x) - kWarpSize);
  Extension own;
  if (own_top > 0) relaxer.fetch(0, own_top, own);
  for (int v = 0; v < height; ++v) {
    if (own_top > v) {
      const ObjectStart start = starts[v & 1];
      relaxer.offer(v, own_top, own, start);
      relaxer.fetch(v + 1, own_top, own);
#pragma unroll 1
      for (int top = own_top - relaxers; top > v; top -= relaxers) {
        Extension other;
        relaxer.fetch(v, top, other);
        relaxer.offer(v, top, other, start);
      }
    } else if (threadIdx.x == 0) {
      const RowFacts next = tables.facts[std::min(v + 1, height - 1)];
      tables.links[v] = settler.settle(v, facts, rows[v].best);
      starts[(v + 1) & 1] = settler.start();
      facts = next;
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) job.ends[blockIdx.x] = settler.end();
}

}  // namespace

void run_programme_on_gpu(Device& device, const ProgrammeJob& job) {
  const size_t bytes = sizeof(RowState) * (job.model.rows + 1);
  const int threads = kWarpSize + std::min(kMostRelaxers, round_up(job.model.rows, kWarpSize));
  if (bytes <= kSharedBudget)
    return launch_with_shared(programme_kernel<true>, job.columns, threads, bytes, job, nullptr);
  Buffer<RowState> spill(device, job.boundary(job.columns, 0));
  launch(programme_kernel<false>, job.columns, threads, job, spill.data());
}

}  // namespace vergence
