// The steps that turn a column of a disparity map into the programme's tables.
#pragma once

#include "gpu/stixels/programme.h"

namespace vergence {

/// A team of `Members` fills the tables, and each member sums the costs of `Run` disparities at a time.
template <class Members, int Run>
class TableFiller {
 public:
  VERGENCE_HD TableFiller(const ProgrammeJob& job, int column, ColumnTables& tables)
      : job_(job), model_(job.model), column_(column), tables_(tables) {}

  VERGENCE_HD void fill() {
    const auto larger = [](float a, float b) { return std::max(a, b); };
    float largest = 0;
    int holes = 0;
    Members::share(model_.rows, [&](int v) {
      const RowSample sample = tables_.samples[v] = reduce_row(v);
      largest = larger(largest, sample.value);
      holes += sample.value < 0 ? 1 : 0;
    });
    has_holes_ = Members::reduce(holes) > 0;
    tables_.stride =
        round_up(static_cast<int>(std::nearbyint(Members::reduce(largest, larger))) + 1, kDisparityRun);
    Members::share(model_.rows, [&](int v) { tables_.facts[v] = facts_of(v); });
    Members::meet();
    // The last two warps have no object costs to sum, unless the disparities are very many.
    if (Members::rank() == Members::kSize - 1) accumulate_values();
    if (Members::rank() == std::max(0, Members::kSize - 1 - Members::kLanes)) accumulate_facts();
    Members::share(tables_.stride / Run, [&](int run) { accumulate_object_costs(run * Run); });
    Members::meet();
  }

 private:
  /// A GPU then waits for memory once for all of them.
  static constexpr int kLoadedTogether = 8;

  VERGENCE_HD static float median_of(const float* row, int first, int end, int count) {
    for (int x = first; x < end; ++x) {
      int rank = 0;
      for (int other = first; other < end; ++other)
        rank += row[other] < row[x] || (row[other] == row[x] && other < x) ? 1 : 0;
      if (rank == (count - 1) / 2) return row[x];
    }
    return 0;
  }

  /// The value is in whole steps of 1/kRowFraction px, or −1 if the row has no valid pixel.
  VERGENCE_HD RowSample reduce_row(int v) const {
    const float* row = job_.disparity.row(model_.rows - 1 - v);
    const float* worths = job_.worth.row(model_.rows - 1 - v);
    const int first = model_.first_x(column_);
    const int end = model_.end_x(column_);
    float sum = 0;
    float sum_of_worth = 0;
    int count = 0;
    int sky = 0;
    for (int x = first; x < end; ++x) {
      const bool is_valid = row[x] != kInvalidDisparity;
      sky += worths[x] == kOpenSky ? 1 : 0;
      sum += either(is_valid, row[x], 0.0F);
      sum_of_worth += either(is_valid, std::max(0.0F, worths[x]), 0.0F);
      count += is_valid ? 1 : 0;
    }
    const float scale = model_.scale_at(column_, v);
    // A pole that fills less than half of the column is still there, so the sky must fill most of it.
    const bool is_sky = 4 * sky > 3 * (end - first);
    if (is_sky || count == 0) return {is_sky ? 0.0F : -1.0F, model_.settings.data_weight, scale, 0};
    const float value =
        model_.settings.median ? median_of(row, first, end, count) : sum / static_cast<float>(count);
    // Near the left border the right camera does not see the road, and what is found beneath it there is
    // noise.
    const bool misses_road = static_cast<float>(first) < model_.ground_at(column_, 0) - model_.camera.doffs;
    const float least = misses_road ? std::max(0.0F, model_.ground_at(column_, v)) : 0.0F;
    const float within =
        std::min(std::max(least, value + model_.camera.doffs) / scale, static_cast<float>(model_.range - 1));
    return {std::nearbyint(within * kRowFraction) / kRowFraction,
            model_.settings.data_weight * (sum_of_worth / static_cast<float>(count)), scale, 0};
  }

  /// The ground's and the sky's costs are those of this row alone, until they are accumulated.
  VERGENCE_HD RowFacts facts_of(int v) const {
    const StixelSettings& settings = model_.settings;
    const RowSample row = tables_.samples[v];
    const float seen = row.value * row.scale;
    const float whole = std::nearbyint(std::max(0.0F, row.value));
    const float expected = model_.ground_at(column_, v);
    const float ground = std::max(0.0F, expected / row.scale);
    const float start_above = span_cost(static_cast<float>(model_.rows - 1 - v));
    const bool may_be_sky = model_.ground_at(column_, v + 1) / model_.scale_at(column_, v + 1) < 1;
    return {row.weight * model_.ground_model(expected, has_holes_).cost(seen, expected),
            row.weight * model_.sky_model(has_holes_).cost(seen, 0),
            expected / row.scale,
            row.weight * model_.object_model(whole, has_holes_).cost(seen, whole * row.scale),
            start_above,
            either(may_be_sky, start_above, kNever),
            model_.floating + span_cost(static_cast<float>(model_.range) - ground - settings.epsilon),
            model_.sunk + span_cost(ground - settings.epsilon)};
  }

  /// Calls `visit(v, load(v))` for each row in turn.
  template <class Load, class Visit>
  VERGENCE_HD void climb(const Load& load, const Visit& visit) const {
    int v = 0;
    for (; Members::kSize > 1 && v + kLoadedTogether <= model_.rows; v += kLoadedTogether) {
      decltype(load(0)) loaded[kLoadedTogether];
      VERGENCE_UNROLL
      for (int i = 0; i < kLoadedTogether; ++i) loaded[i] = load(v + i);
      VERGENCE_UNROLL
      for (int i = 0; i < kLoadedTogether; ++i) visit(v + i, loaded[i]);
    }
    for (; v < model_.rows; ++v) visit(v, load(v));
  }

  VERGENCE_HD void accumulate_values() const {
    RowTotals totals = tables_.totals[0] = {};
    climb([&](int v) { return tables_.samples[v].value; },
          [&](int v, float value) {
            totals.sum += static_cast<int>(std::max(0.0F, value) * kRowFraction);
            totals.count += value < 0 ? 0 : 1;
            tables_.totals[v + 1] = totals;
          });
  }

  VERGENCE_HD void accumulate_facts() const {
    struct Costs {
      float ground;
      float sky;
    } sums{};
    climb(
        [&](int v) {
          return Costs{tables_.facts[v].ground_cost, tables_.facts[v].sky_cost};
        },
        [&](int v, Costs own) {
          tables_.facts[v].ground_cost = sums.ground += own.ground;
          tables_.facts[v].sky_cost = sums.sky += own.sky;
        });
  }

  VERGENCE_HD void accumulate_object_costs(int first) const {
    const RowModel common = model_.object_model(0, has_holes_);
    const int stride = tables_.stride;
    float at_peak[Run];
    float sharpness[Run];
    float totals[Run] = {};
    float* out = tables_.object_costs + first;
    for (int i = 0; i < Run; ++i) {
      const RowModel own = model_.object_model(static_cast<float>(first + i), has_holes_);
      at_peak[i] = own.at_peak;
      sharpness[i] = own.sharpness;
      out[i] = 0;
    }
    climb([&](int v) { return tables_.samples[v]; },
          [&](int /*v*/, const RowSample row) {
            out += stride;
            VERGENCE_VECTORISE
            for (int i = 0; i < Run; ++i) {
              const float error = (row.value - static_cast<float>(first + i)) * row.scale;
              const float fit =
                  lesser(common.as_outlier, at_peak[i] + error * error * sharpness[i]) + common.as_valid;
              out[i] = totals[i] += row.weight * either(row.value < 0, common.as_invalid, fit);
            }
          });
  }

  const ProgrammeJob& job_;
  const StixelModel& model_;
  int column_;
  ColumnTables& tables_;
  bool has_holes_ = false;
};

}  // namespace vergence
