#include <vector>

#include "gpu/stixels/programme.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/stixels/programme_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

class ColumnSolver {
 public:
  explicit ColumnSolver(const ProgrammeJob& job)
      : job_(job),
        sums_(job.model.rows + 1 + kLanes),
        counts_(sums_.size()),
        firsts_(sums_.size()),
        cheapest_(sums_.size()),
        starts_(job.model.rows) {}

  void solve(int column) {
    const int rows = job_.model.rows;
    const ColumnTables tables = job_.tables(column);
    // Lanes beyond the top repeat it.
    std::fill(std::copy_n(tables.sums, rows + 1, sums_.begin()), sums_.end(), tables.sums[rows]);
    std::fill(std::copy_n(tables.counts, rows + 1, counts_.begin()), counts_.end(), tables.counts[rows]);
    std::ranges::fill(firsts_, 0);
    std::ranges::fill(cheapest_, kNever);

    RowSettler settler(job_.model);
    for (int v = 0; v < rows; ++v) {
      starts_[v] = settler.start();
      extend_objects(v, starts_[v], tables.object_costs);
      for (int top = 1; v == 0 && top < rows && tables.facts[top].ground_disparity > 0; ++top)
        cheapest_[top] += RowSettler::kLn2;
      const int first = firsts_[v];
      const float mean = mean_of(sums_[v + 1] - sums_[first], counts_[v + 1] - counts_[first]);
      tables.links[v] =
          settler.settle(v, tables.facts[v],
                         {cheapest_[v], mean, {static_cast<uint16_t>(first), starts_[first].below(mean)}});
    }
    job_.ends[column] = settler.end();
  }

 private:
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(float);

  HWY_NOINLINE void extend_objects(int first, const ObjectStart start, const float* object_costs) {
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> di;
    const int rows = job_.model.rows;
    const auto stride = hn::Set(di, job_.stride);
    const auto sum_below = hn::Set(di, sums_[first]);
    const auto count_below = hn::Set(di, counts_[first]);
    const auto never = hn::Set(d, kNever);
    const float* costs_below = object_costs + static_cast<size_t>(first) * job_.stride;
    auto boundary = hn::Iota(di, first + 2);
    for (int top = first + 1; top < rows; top += kLanes, boundary = hn::Add(boundary, hn::Set(di, kLanes))) {
      const auto sum = hn::Sub(hn::LoadU(di, &sums_[top + 1]), sum_below);
      const auto count = hn::Max(hn::Set(di, 1), hn::Sub(hn::LoadU(di, &counts_[top + 1]), count_below));
      const auto mean =
          hn::Div(hn::ConvertTo(d, sum), hn::Mul(hn::ConvertTo(d, count), hn::Set(d, kRowFraction)));
      const auto whole = hn::NearestInt(mean);
      const auto above = hn::Add(hn::Mul(hn::Min(boundary, hn::Set(di, rows)), stride), whole);
      const auto data =
          hn::Sub(hn::GatherIndex(d, object_costs, above), hn::GatherIndex(d, costs_below, whole));

      const auto on_ground =
          hn::IfThenElse(hn::Lt(mean, hn::Set(d, start.ground_low)), hn::Set(d, start.sunk),
                         hn::IfThenElse(hn::Gt(mean, hn::Set(d, start.ground_high)),
                                        hn::Set(d, start.floating), hn::Set(d, start.standing)));
      const auto on_object = hn::IfThenElse(
          hn::Lt(mean, hn::Set(d, start.object_low)), hn::Set(d, start.farther),
          hn::IfThenElse(hn::Gt(mean, hn::Set(d, start.object_high)), hn::Set(d, start.nearer), never));
      const auto on_sky =
          hn::IfThenElse(hn::Gt(mean, hn::Set(d, start.epsilon)), hn::Set(d, start.on_sky), never);
      const auto cost = hn::Add(hn::Min(on_ground, hn::Min(on_object, on_sky)), data);

      const auto best = hn::LoadU(d, &cheapest_[top]);
      const auto is_better = hn::RebindMask(di, hn::Lt(cost, best));
      hn::StoreU(hn::IfThenElse(is_better, hn::Set(di, first), hn::LoadU(di, &firsts_[top])), di,
                 &firsts_[top]);
      hn::StoreU(hn::Min(cost, best), d, &cheapest_[top]);
    }
  }

  const ProgrammeJob& job_;
  std::vector<int32_t> sums_;
  std::vector<int32_t> counts_;
  std::vector<int32_t> firsts_;
  std::vector<float> cheapest_;
  std::vector<ObjectStart> starts_;
};

void solve_columns(const ProgrammeJob& job, int begin, int end) {
  ColumnSolver solver(job);
  for (int column = begin; column < end; ++column) solver.solve(column);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(solve_columns);

void run_programme_on_cpu(Device& device, const ProgrammeJob& job) {
  device.parallel_for(job.columns, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(solve_columns)(job, begin, end);
  });
}

}  // namespace vergence
#endif
