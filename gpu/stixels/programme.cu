// A block solves a column, a band of 32 rows at a time. One warp settles a band's rows in turn, a lane for
// each, with no barrier between them. Meanwhile the others extend the objects of the band before to all
// higher bands.
#include "gpu/runtime/launch.cuh"
#include "gpu/stixels/programme.h"

namespace vergence {
namespace {

constexpr int kBand = kWarpSize;
constexpr int kProgrammeWarps = 12;
constexpr int kCatchUpWarps =
    8;  // Share the last band's objects that end in this one; the rest fill the tile.
constexpr int kFetchedTogether = 8;
constexpr size_t kSharedBudget = 30 << 10;

/// What lies below it is looked up once it has won.
struct Cheapest {
  float cost;
  float mean;
  int first;
};

/// What a block keeps for each boundary between rows, and for the row above it.
struct RowState {
  int sum;
  int count;
  Cheapest best;
};

/// An object from some row up to a lane's own.
struct alignas(8) Extension {
  float mean;
  float data_cost;
};

struct BandMemory {
  ObjectStart starts[2][kBand];  ///< By the band's parity.
  RowFacts facts[kBand];
  Extension tile[kBand][kBand];  ///< The objects within the band, by their first row and their top.
  Cheapest caught_up[kCatchUpWarps][kBand];
};

struct Column {
  ColumnTables tables;
  RowState* rows;
  ObjectStart* starts;  ///< Of all settled rows.
  int height;
  int stride;

  /// The objects that begin on `Count` rows from `first`. Those that would begin above `top` mean nothing.
  template <int Count>
  __device__ void fetch(int first, int top, Extension (&extensions)[Count]) const {
    int wholes[Count];
    float above[Count] = {};
    float below[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const int row = std::min(first + i, top);
      extensions[i].mean = mean_of(rows[top + 1].sum - rows[row].sum, rows[top + 1].count - rows[row].count);
      wholes[i] = __float2int_rn(extensions[i].mean);
      // Each lane reads another line here, but the mean seldom rounds differently from the last.
      if (i == 0 || wholes[i] != wholes[std::max(0, i - 1)])
        above[i] = __ldg(tables.object_costs + ((top + 1) * stride + wholes[i]));
      below[i] = __ldg(tables.object_costs + (row * stride + wholes[i]));
    }
    float cost_above = above[0];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (wholes[i] != wholes[std::max(0, i - 1)]) cost_above = above[i];
      extensions[i].data_cost = cost_above - below[i];
    }
  }

  /// What an object from the bottom row pays for ending here.
  __device__ float bottom_extra(int top) const {
    return tables.facts[top].ground_disparity > 0 ? RowSettler::kLn2 : 0;
  }
};

__device__ void offer(int first, ObjectStart start, const Extension& extension, float extra, Cheapest& best) {
  const float cost = start.cost(extension.mean) + extension.data_cost + extra;
  const bool wins = cost < best.cost;
  best = {lesser(cost, best.cost), either(wins, extension.mean, best.mean), either(wins, first, best.first)};
}

template <int Count>
__device__ void offer_run(const Column& column, const BandMemory& memory, int first, int top,
                          Cheapest& best) {
  Extension extensions[Count];
  column.fetch(first, top, extensions);
  const float extra = first == 0 ? column.bottom_extra(top) : 0;
  const ObjectStart* starts = &memory.starts[first / kBand % 2][first % kBand];
#pragma unroll
  for (int i = 0; i < Count; ++i) offer(first + i, starts[i], extensions[i], i == 0 ? extra : 0, best);
}

__device__ void prepare_band(const Column& column, int bottom, BandMemory& memory) {
  const int warp = static_cast<int>(threadIdx.y);
  const int top = std::min(bottom + static_cast<int>(threadIdx.x), column.height - 1);
  if (warp < kCatchUpWarps) {
    constexpr int kShare = kBand / kCatchUpWarps;
    Cheapest best{kNever, 0, 0};
    if (bottom > 0) offer_run<kShare>(column, memory, bottom - kBand + warp * kShare, top, best);
    memory.caught_up[warp][threadIdx.x] = best;
    return;
  }
  constexpr int kShare = kBand / (kProgrammeWarps - kCatchUpWarps);
  const int first = (warp - kCatchUpWarps) * kShare;
  if (first == 0) memory.facts[threadIdx.x] = column.tables.facts[top];
  Extension extensions[kShare];
  column.fetch(bottom + first, top, extensions);
#pragma unroll
  for (int i = 0; i < kShare; ++i) memory.tile[first + i][threadIdx.x] = extensions[i];
}

/// Every lane keeps the same settler, so that none has to be told the next start.
__device__ void settle_band(const Column& column, int bottom, BandMemory& memory, RowSettler& settler) {
  const int lane = static_cast<int>(threadIdx.x);
  Cheapest best = column.rows[std::min(bottom + lane, column.height - 1)].best;
#pragma unroll
  for (int warp = 0; warp < kCatchUpWarps; ++warp) {
    if (memory.caught_up[warp][lane].cost < best.cost) best = memory.caught_up[warp][lane];
  }
  float extra = bottom == 0 && memory.facts[lane].ground_disparity > 0 ? RowSettler::kLn2 : 0;
  const int count = std::min(int{kBand}, column.height - bottom);
  ObjectStart* const starts = memory.starts[bottom / kBand % 2];
  RowLinks own{};
#pragma unroll 2
  for (int j = 0; j < count; ++j) {
    const ObjectStart start = settler.start();
    // Only the lane that owns the row needs its link, so the others may settle with their own.
    const BestObject longer{__shfl_sync(kAllLanes, best.cost, j),
                            __shfl_sync(kAllLanes, best.mean, j),
                            {static_cast<uint16_t>(best.first), {}}};
    const RowFacts facts = memory.facts[j];
    const RowLinks links = settler.settle(bottom + j, facts, longer);
    offer(bottom + j, start, memory.tile[j][lane], extra, best);
    extra = 0;
    own = either(lane == j, links, own);
    if (lane == 0) starts[j] = start;
  }
  __syncwarp();
  if (lane < count) column.starts[bottom + lane] = starts[lane];
  __syncwarp();
  if (lane >= count) return;
  const Link object{own.object.first, column.starts[own.object.first].below(own.object_mean)};
  column.tables.links[bottom + lane] = {own.ground, own.sky, object, own.object_mean};
}

__device__ void extend_to_higher_bands(const Column& column, int bottom, const BandMemory& memory) {
  for (int top = bottom + static_cast<int>(threadIdx.y * kBand + threadIdx.x); top < column.height;
       top += (kProgrammeWarps - 1) * kBand) {
    Cheapest best = column.rows[top].best;
#pragma unroll 1
    for (int first = bottom - kBand; first < bottom; first += kFetchedTogether)
      offer_run<kFetchedTogether>(column, memory, first, top, best);
    column.rows[top].best = best;
  }
}

/// Tall columns work in `spill`.
template <bool InShared>
__global__ void __launch_bounds__(kWarpSize* kProgrammeWarps, 2)
    programme_kernel(const __grid_constant__ ProgrammeJob job, RowState* spill, ObjectStart* starts) {
  __shared__ BandMemory memory;
  const Column column{job.tables(blockIdx.x),
                      InShared ? dynamic_shared<RowState>() : spill + job.boundary(blockIdx.x, 0),
                      starts + job.row(blockIdx.x, 0), job.model.rows, job.stride};
  for (int v = threadIdx.y * kWarpSize + threadIdx.x; v <= column.height; v += kWarpSize * kProgrammeWarps)
    column.rows[v] = {column.tables.sums[v], column.tables.counts[v], {kNever, 0, 0}};
  RowSettler settler(job.model);
  for (int bottom = 0; bottom < column.height; bottom += kBand) {
    __syncthreads();
    prepare_band(column, bottom, memory);
    __syncthreads();
    if (threadIdx.y == 0) {
      settle_band(column, bottom, memory, settler);
    } else if (bottom > 0) {
      extend_to_higher_bands(column, bottom, memory);
    }
  }
  if (threadIdx.x == 0 && threadIdx.y == 0) job.ends[blockIdx.x] = settler.end();
}

}  // namespace

void run_programme_on_gpu(Device& device, const ProgrammeJob& job) {
  const size_t bytes = sizeof(RowState) * (job.model.rows + 1);
  Buffer<ObjectStart> starts(device, job.row(job.columns, 0));
  const dim3 threads(kWarpSize, kProgrammeWarps);
  if (bytes <= kSharedBudget)
    return launch_with_shared(device, programme_kernel<true>, job.columns, threads, bytes, job, nullptr,
                              starts.data());
  Buffer<RowState> spill(device, job.boundary(job.columns, 0));
  launch(device, programme_kernel<false>, job.columns, threads, job, spill.data(), starts.data());
}

}  // namespace vergence
