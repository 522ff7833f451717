#include <memory>
#include <vector>

#include "gpu/runtime/team.h"
#include "gpu/stixels/segments.h"
#include "gpu/stixels/tables.h"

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
        room_(ColumnTables::room_for(job.model.rows)),
        object_costs_(std::make_unique_for_overwrite<float[]>(job.most_object_costs())),
        tables_(room_.data(), object_costs_.get(), job.model.rows) {}

  HWY_FLATTEN void solve(int column) {
    TableFiller<Team<1>, kDisparityRun>(job_, column, tables_).fill();
    SegmentWriter<Team<1>>(job_, column, tables_).write(settle_rows());
  }

 private:
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(float);

  ColumnEnd settle_rows() {
    const StixelModel& model = job_.model;
    // Lanes beyond the top repeat it.
    for (int v = 0; v < std::ssize(sums_); ++v) {
      sums_[v] = tables_.totals[std::min(v, model.rows)].sum;
      counts_[v] = tables_.totals[std::min(v, model.rows)].count;
    }
    std::ranges::fill(firsts_, 0);
    std::ranges::fill(cheapest_, kNever);

    Opening ground = RowRules::ground_at_bottom(model);
    Opening sky{kNever, {}};
    RowEnds ends{};
    tables_.starts[0] = RowRules::object_at_bottom(model);
    for (int v = 0; v < model.rows; ++v) {
      const RowRules row{model, tables_.facts[v], v};
      const float single = tables_.starts[v].cost(tables_.mean_between(v, v + 1)) + row.facts.object_cost;
      const int first = single < cheapest_[v] ? v : firsts_[v];
      cheapest_[v] = std::min(cheapest_[v], single);
      extend_objects(v, tables_.starts[v], tables_.object_costs);
      for (int top = 0; v == 0 && top < model.rows; ++top)
        cheapest_[top] += RowRules{model, tables_.facts[top], top}.bottom_extra();

      const BestObject object{cheapest_[v], tables_.mean_between(first, v + 1)};
      const Link link{static_cast<uint16_t>(first), tables_.starts[first].below(object.mean)};
      tables_.links[v] = {ground.link, sky.link, link, object.mean};
      ends = {row.end_ground(ground), row.end_sky(sky), object};
      ground = ground.or_else(row.open_ground(object));
      sky = sky.or_else(row.open_sky(ends.ground, object));
      tables_.starts[v + 1] = row.open_object(ends);
    }
    return ends.cheapest();
  }

  HWY_NOINLINE void extend_objects(int first, const ObjectStart start, const float* object_costs) {
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> di;
    const int rows = job_.model.rows;
    const auto stride = hn::Set(di, tables_.stride);
    const auto sum_below = hn::Set(di, sums_[first]);
    const auto count_below = hn::Set(di, counts_[first]);
    const auto never = hn::Set(d, kNever);
    const float* costs_below = object_costs + static_cast<size_t>(first) * tables_.stride;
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
  std::vector<RowLinks> room_;
  std::unique_ptr<float[]> object_costs_;
  ColumnTables tables_;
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
  device.parallel_for(job.columns(), [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(solve_columns)(job, begin, end);
  });
}

}  // namespace vergence
#endif
