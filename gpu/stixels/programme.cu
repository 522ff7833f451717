// A block takes a column from the map to its segments, and settles a band of 32 rows at a time, a lane for
// each. Its warps share the objects that begin below the band. Within the band each row depends on those
// below it, but few segments fit into it. So all its rows are settled at once, again and again until nothing
// changes, which gives what settling them in turn would.
#include "gpu/runtime/team.h"
#include "gpu/stixels/segments.h"
#include "gpu/stixels/tables.h"

namespace vergence {
namespace {

constexpr int kBand = kWarpSize;
constexpr int kProgrammeWarps = 8;
constexpr int kFetchedTogether = 8;
/// Every GPU can give a block this much, beside what the kernel declares.
constexpr int kSharedBudget = 58 << 10;

using ColumnTeam = Team<kProgrammeWarps * kWarpSize>;

/// The cheapest object so far that ends on a lane's row.
struct alignas(8) Cheapest {
  float cost;
  int first;

  /// Objects are offered from the bottom up, so that the lowest of equals stays.
  __device__ void offer(float offered, int row) {
    first = either(offered < cost, row, first);
    cost = lesser(offered, cost);
  }

  __device__ void merge(const Cheapest& other) {
    first = either(other.cost < cost || (other.cost == cost && other.first < first), other.first, first);
    cost = lesser(other.cost, cost);
  }
};

/// An object from some row up to a lane's own.
struct Extension {
  float mean;
  float data_cost;
};

__device__ Opening opening_from_lane(const Opening& own, int lane) {
  return {__shfl_sync(kAllLanes, own.cost, lane),
          std::bit_cast<Link>(__shfl_sync(kAllLanes, std::bit_cast<int>(own.link), lane))};
}

/// The cheapest openings of one class that are open to a lane's row, and to the next band.
struct BandOpenings {
  Opening for_row;
  Opening for_next_band;

  /// Each lane brings the opening `above` its row.
  __device__ BandOpenings(const Opening& for_band, Opening above, int lane) {
#pragma unroll
    for (int distance = 1; distance < kBand; distance *= 2)
      above = opening_from_lane(above, std::max(0, lane - distance)).or_else(above);
    above = for_band.or_else(above);
    const Opening below = opening_from_lane(above, lane - 1);
    for_row = lane == 0 ? for_band : below;
    for_next_band = opening_from_lane(above, kBand - 1);
  }
};

/// What the first warp hands from band to band.
struct Carried {
  Opening ground;
  Opening sky;
};

class BandSolver : ColumnTeam {
 public:
  __device__ BandSolver(const StixelModel& model, const ColumnTables& tables, int bottom)
      : model_(model),
        tables_(tables),
        bottom_(bottom),
        top_(std::min(bottom + lane(), model.rows - 1)),
        totals_(tables.totals[top_ + 1]) {}

  /// It sets the `end` if the band reaches the top.
  __device__ void solve(const Carried& from, Carried& to, ColumnEnd& end) const {
    __shared__ Cheapest of_warp[kProgrammeWarps][kBand];
    constexpr int kShare = kBand / kProgrammeWarps;
    const int first = bottom_ + warp() * kShare;
    Extension within[kShare];
    fetch(first, within);
#pragma unroll
    for (int i = 0; i < kShare; ++i) {
      if (first + i == top_) within[i].data_cost = tables_.facts[top_].object_cost;
      if (first + i > top_) within[i].data_cost = kNever;
    }

    const Cheapest from_below = extend_from_below();
    of_warp[warp()][lane()] = from_below;
    Cheapest settled{kNever, -1};
    while (true) {
      __syncthreads();
      bool has_changed = false;
      if (warp() == 0) {
        const Cheapest best = merge(of_warp);
        has_changed = __any_sync(kAllLanes, best.cost != settled.cost || best.first != settled.first);
        settled = best;
        if (has_changed) settle(best, from, to, end);
      }
      if (__syncthreads_or(has_changed) == 0) break;
      Cheapest best = from_below;
      offer(first, within, best);
      of_warp[warp()][lane()] = best;
    }
    if (warp() == 0 && owns_row()) {
      RowLinks& links = tables_.links[top_];
      links.object = {static_cast<uint16_t>(settled.first),
                      tables_.starts[settled.first].below(links.object_mean)};
    }
  }

 private:
  /// Lanes beyond the top repeat it.
  __device__ bool owns_row() const {
    return top_ == bottom_ + lane();
  }
  __device__ RowRules rules() const {
    return {model_, tables_.facts[top_], top_};
  }

  /// The objects that begin on `Count` rows from `first`, which may be known to lie below the band. Those
  /// that would begin above the top mean nothing.
  template <bool IsBelow = false, int Count>
  __device__ void fetch(int first, Extension (&extensions)[Count]) const {
    // Adding this rounds to a whole number, which then stands in the low bits.
    constexpr float kRounder = 0x1.8p23F;
    const float* costs_above = tables_.object_costs + (top_ + 1) * tables_.stride;
    unsigned wholes[Count];
    float above[Count] = {};
    float below[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const int row = IsBelow ? first + i : std::min(first + i, top_);
      extensions[i].mean = mean_of(tables_.totals[row], totals_);
      wholes[i] = __float_as_uint(extensions[i].mean + kRounder) - __float_as_uint(kRounder);
      // Each lane reads another line here, but the mean seldom rounds differently from the last.
      if (i == 0 || wholes[i] != wholes[std::max(0, i - 1)]) above[i] = costs_above[wholes[i]];
      below[i] = tables_.object_costs[row * tables_.stride + wholes[i]];
    }
    float cost_above = above[0];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (wholes[i] != wholes[std::max(0, i - 1)]) cost_above = above[i];
      extensions[i].data_cost = cost_above - below[i];
    }
  }

  template <bool IsBelow = false, int Count>
  __device__ void offer(int first, const Extension (&extensions)[Count], Cheapest& best) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const ObjectStart start = tables_.starts[IsBelow ? first + i : std::min(first + i, model_.rows)];
      float cost = start.cost(extensions[i].mean) + extensions[i].data_cost;
      if (i == 0 && first == 0) cost += rules().bottom_extra();
      best.offer(cost, first + i);
    }
  }

  __device__ Cheapest extend_from_below() const {
    Cheapest best{kNever, 0};
#pragma unroll 1
    for (int first = warp() * kFetchedTogether; first < bottom_;
         first += kProgrammeWarps * kFetchedTogether) {
      Extension extensions[kFetchedTogether];
      fetch<true>(first, extensions);
      offer<true>(first, extensions, best);
    }
    return best;
  }

  /// In pairs, since all other warps wait for it.
  __device__ static Cheapest merge(const Cheapest (&of_warp)[kProgrammeWarps][kBand]) {
    Cheapest best[kProgrammeWarps];
#pragma unroll
    for (int i = 0; i < kProgrammeWarps; ++i) best[i] = of_warp[i][lane()];
#pragma unroll
    for (int distance = 1; distance < kProgrammeWarps; distance *= 2) {
#pragma unroll
      for (int i = 0; i < kProgrammeWarps; i += 2 * distance) best[i].merge(best[i + distance]);
    }
    return best[0];
  }

  /// Works out all that follows from each row's best object, but for what lies below that object.
  __device__ void settle(const Cheapest& best, const Carried& from, Carried& to, ColumnEnd& end) const {
    const RowRules row = rules();
    const BestObject object{best.cost, mean_of(tables_.totals[best.first], totals_)};
    const BandOpenings ground(from.ground, row.open_ground(object), lane());
    const float ground_end = row.end_ground(ground.for_row);
    const BandOpenings sky(from.sky, row.open_sky(ground_end, object), lane());
    const RowEnds ends{ground_end, row.end_sky(sky.for_row), object};
    const ObjectStart start = row.open_object(ends);
    if (!owns_row()) return;
    tables_.starts[top_ + 1] = start;
    tables_.links[top_] = {ground.for_row.link, sky.for_row.link, {}, object.mean};
    if (lane() == 0) to = {ground.for_next_band, sky.for_next_band};
    if (top_ == model_.rows - 1) end = ends.cheapest();
  }

  const StixelModel& model_;
  const ColumnTables& tables_;
  int bottom_;
  int top_;
  RowTotals totals_;  ///< Up to and with the top.
};

/// Tall columns work in `spill`.
template <bool InShared>
__global__ void __launch_bounds__(ColumnTeam::kThreads, 2)
    programme_kernel(const __grid_constant__ ProgrammeJob job, RowLinks* spill, float* object_costs) {
  __shared__ ColumnEnd end;
  __shared__ Carried carried[2];  // By the band's parity.
  const int column = static_cast<int>(blockIdx.x);
  const StixelModel& model = job.model;
  ColumnTables tables(
      InShared ? dynamic_shared<RowLinks>() : spill + size_t{blockIdx.x} * ColumnTables::room_for(model.rows),
      object_costs + column * job.most_object_costs(), model.rows);
  if (ColumnTeam::rank() == 0) {
    carried[0] = {RowRules::ground_at_bottom(model), {kNever, {}}};
    tables.starts[0] = RowRules::object_at_bottom(model);
  }
  TableFiller<ColumnTeam, 1>(job, column, tables).fill();
  for (int band = 0; band * kBand < model.rows; ++band)
    BandSolver(model, tables, band * kBand).solve(carried[band % 2], carried[1 - band % 2], end);
  SegmentWriter<ColumnTeam>(job, column, tables).write(end);
}

}  // namespace

void run_programme_on_gpu(Device& device, const ProgrammeJob& job) {
  Buffer<float> object_costs(device, job.columns() * job.most_object_costs());
  const size_t room = ColumnTables::room_for(job.model.rows);
  if (room * sizeof(RowLinks) <= kSharedBudget) {
    const GpuScope scope(*device.backend().gpu());
    check_cuda(cudaFuncSetAttribute(reinterpret_cast<const void*>(programme_kernel<true>),
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBudget));
    return launch_with_shared(device, programme_kernel<true>, job.columns(), ColumnTeam::kThreads,
                              room * sizeof(RowLinks), job, nullptr, object_costs.data());
  }
  Buffer<RowLinks> spill(device, job.columns() * room);
  launch(device, programme_kernel<false>, job.columns(), ColumnTeam::kThreads, job, spill.data(),
         object_costs.data());
}

}  // namespace vergence
