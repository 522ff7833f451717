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
        bounds_(sums_.size()),
        room_(ColumnTables::room_for(job.model.rows)),
        object_costs_(std::make_unique_for_overwrite<float[]>(job.most_object_costs())),
        tables_(room_.data(), object_costs_.get(), job.model.rows) {}

  HWY_FLATTEN void solve(int column) {
    TableFiller<Team<1>, kDisparityRun>(job_, column, tables_).fill();
    SegmentWriter<Team<1>>(job_, column, tables_).write(settle_rows());
  }

 private:
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(float);
  static constexpr int kBand = 16;

  ColumnEnd settle_rows() {
    const StixelModel& model = job_.model;
    // Lanes beyond the top repeat it.
    for (int v = 0; v < std::ssize(sums_); ++v) {
      sums_[v] = tables_.totals[std::min(v, model.rows)].sum;
      counts_[v] = tables_.totals[std::min(v, model.rows)].count;
    }
    std::ranges::fill(firsts_, 0);
    std::ranges::fill(cheapest_, kNever);
    bounds_offset_ = 0;

    Opening ground = RowRules::ground_at_bottom(model);
    Opening sky{kNever, {}};
    RowEnds ends{};
    tables_.starts[0] = RowRules::object_at_bottom(model);
    for (int v = 0; v < model.rows; ++v) {
      if (v % kBand == 0 && v > 0) extend_objects_into_band(v);
      const RowRules row{model, tables_.facts[v], v};
      const float single = tables_.starts[v].cost(tables_.mean_between(v, v + 1)) + row.facts.object_cost;
      const int first = single < cheapest_[v] ? v : firsts_[v];
      cheapest_[v] = std::min(cheapest_[v], single);
      extend_objects(v, v + 1, v == 0 ? model.rows : v + 1 + kBand);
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

  /// The cost of these rows as an object at the disparity that fits them best. Splitting them never raises
  /// it.
  float least_data_cost(int first, int end) const {
    const hn::CappedTag<float, kDisparityRun> d;
    const float* below = tables_.object_costs + static_cast<size_t>(first) * tables_.stride;
    const float* above = tables_.object_costs + static_cast<size_t>(end) * tables_.stride;
    auto least = hn::Set(d, kNever);
    for (int i = 0; i < tables_.stride; i += static_cast<int>(hn::Lanes(d)))
      least = hn::Min(least, hn::Sub(hn::LoadU(d, above + i), hn::LoadU(d, below + i)));
    return hn::GetLane(hn::MinOfLanes(d, least));
  }

  /// Lets the objects that start below row `band` end in the kBand rows from there on. Trying all would take
  /// time in the square of the height, so those are passed over that cannot be cheapest for any of these
  /// rows.
  void extend_objects_into_band(int band) {
    const int end = std::min(band + kBand, job_.model.rows);
    // The object that was cheapest for the row below mostly is so here too, and then rules out most others.
    if (firsts_[band - 1] > 0) extend_objects(firsts_[band - 1], band, end);
    double limit = -INFINITY;
    for (int top = band; top < end; ++top)
      limit = std::max<double>(limit, cheapest_[top] - least_data_cost(band, top + 1));
    limit += 0.01 + 1e-5 * std::abs(limit);  // This is far more than rounding can make up.

    bounds_offset_ += least_data_cost(band - kBand, band);
    std::fill_n(&bounds_[band - kBand], kBand, -INFINITY);
    for (int first = 1; first < band - 1; ++first) {
      if (bounds_[first] + bounds_offset_ > limit) continue;
      const ObjectStart& start = tables_.starts[first];
      const float bound =
          std::min({start.sunk, start.floating, start.standing, start.farther, start.nearer, start.on_sky}) +
          least_data_cost(first, band);
      bounds_[first] = bound - bounds_offset_;
      if (bound <= limit) extend_objects(first, band, end);
    }
  }

  /// Lets an object that starts in row `first` end in the rows from `begin` to `end`, and perhaps a few more.
  HWY_NOINLINE void extend_objects(int first, int begin, int end) {
    const ObjectStart start = tables_.starts[first];
    const float* object_costs = tables_.object_costs;
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> di;
    const int rows = job_.model.rows;
    const auto stride = hn::Set(di, tables_.stride);
    const auto sum_below = hn::Set(di, sums_[first]);
    const auto count_below = hn::Set(di, counts_[first]);
    const auto never = hn::Set(d, kNever);
    const float* costs_below = object_costs + static_cast<size_t>(first) * tables_.stride;
    auto boundary = hn::Iota(di, begin + 1);
    for (int top = begin; top < std::min(end, rows);
         top += kLanes, boundary = hn::Add(boundary, hn::Set(di, kLanes))) {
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
      // Of two objects that cost the same, the taller wins.
      const auto held = hn::LoadU(di, &firsts_[top]);
      const auto kept =
          hn::IfThenElse(hn::RebindMask(di, hn::Eq(cost, best)), hn::Min(held, hn::Set(di, first)), held);
      hn::StoreU(hn::IfThenElse(hn::RebindMask(di, hn::Lt(cost, best)), hn::Set(di, first), kept), di,
                 &firsts_[top]);
      hn::StoreU(hn::Min(cost, best), d, &cheapest_[top]);
    }
  }

  const ProgrammeJob& job_;
  std::vector<int32_t> sums_;
  std::vector<int32_t> counts_;
  std::vector<int32_t> firsts_;
  std::vector<float> cheapest_;
  /// With `bounds_offset_` added, each is at most what an object from its row up to the present band can
  /// cost.
  std::vector<double> bounds_;
  double bounds_offset_ = 0;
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
