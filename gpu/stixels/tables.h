// The steps that turn a disparity map into the programme's tables.
#pragma once

#include "gpu/runtime/atomics.h"
#include "gpu/stixels/programme.h"

namespace vergence {

/// One levelled value for each row of each column, in 1/kRowFraction px, and the weight of its cost. The
/// value is −1 if the row has no valid pixel.
struct ReduceRows {
  StixelModel model;
  ImageView<const float> disparity;
  ImageView<const float> worth;
  ImageView<int> values;  ///< A row for each column.
  ImageView<float> weights;
  int* has_holes;

  VERGENCE_HD static float median_of(const float* row, int first, int end, int count) {
    for (int x = first; x < end; ++x) {
      int rank = 0;
      for (int other = first; other < end; ++other)
        rank += row[other] < row[x] || (row[other] == row[x] && other < x) ? 1 : 0;
      if (rank == (count - 1) / 2) return row[x];
    }
    return 0;
  }

  VERGENCE_HD void operator()(int column, int v) const {
    const float* row = disparity.row(model.rows - 1 - v);
    const float* worths = worth.row(model.rows - 1 - v);
    float sum = 0;
    float sum_of_worth = 0;
    int count = 0;
    int sky = 0;
    for (int x = model.first_x(column); x < model.end_x(column); ++x) {
      sky += worths[x] == kOpenSky ? 1 : 0;
      if (row[x] == kInvalidDisparity) continue;
      sum += row[x];
      sum_of_worth += std::max(0.0F, worths[x]);
      ++count;
    }
    // A pole that fills less than half of the column is still there, so the sky must fill most of it.
    const bool is_sky = 4 * sky > 3 * (model.end_x(column) - model.first_x(column));
    weights(v, column) =
        model.settings.data_weight * (is_sky || count == 0 ? 1 : sum_of_worth / static_cast<float>(count));
    if (is_sky) {
      values(v, column) = 0;
      return;
    }
    if (count == 0) {
      values(v, column) = -1;
      atomic_store(has_holes[column], 1);
      return;
    }
    const float value = model.settings.median
                            ? median_of(row, model.first_x(column), model.end_x(column), count)
                            : sum / static_cast<float>(count);
    // Near the left border the right camera does not see the road, and what is found beneath it there is
    // noise.
    const bool misses_road =
        static_cast<float>(model.first_x(column)) < model.ground_at(column, 0) - model.camera.doffs;
    const float least = misses_road ? std::max(0.0F, model.ground_at(column, v)) : 0.0F;
    const float within = std::min(std::max(least, value + model.camera.doffs) / model.scale_at(column, v),
                                  static_cast<float>(model.range - 1));
    values(v, column) = static_cast<int>(std::nearbyint(within * kRowFraction));
  }
};

VERGENCE_HD inline float row_value(int stored) {
  return static_cast<float>(stored) / kRowFraction;
}

struct GatherRowFacts {
  ProgrammeJob job;
  ImageView<const int> values;
  ImageView<const float> weights;
  const int* has_holes;

  VERGENCE_HD void operator()(int v, int column) const {
    const StixelModel& model = job.model;
    const StixelSettings& settings = model.settings;
    const bool holes = has_holes[column] != 0;
    const float value = row_value(values(v, column));
    const float whole = std::nearbyint(std::max(0.0F, value));
    const float expected = model.ground_at(column, v);
    const float scale = model.scale_at(column, v);
    const float ground = std::max(0.0F, expected / scale);
    job.facts[job.row(column, v)] = {
        expected / scale,
        weights(v, column) * model.ground_model(expected, holes).cost(value * scale, expected),
        weights(v, column) * model.sky_model(holes).cost(value * scale, 0),
        weights(v, column) * model.object_model(whole, holes).cost(value * scale, whole * scale),
        span_cost(static_cast<float>(model.rows - 1 - v)),
        model.floating + span_cost(static_cast<float>(model.range) - ground - settings.epsilon),
        model.sunk + span_cost(ground - settings.epsilon),
        value};
  }
};

/// Running sums up a column, for `Run` neighbouring disparities. One more thread sums the values.
template <int Run>
struct AccumulateObjectCosts {
  ProgrammeJob job;
  ImageView<const int> values;
  ImageView<const float> weights;
  const int* has_holes;

  VERGENCE_HD void accumulate_values(int column) const {
    int* __restrict__ sums = job.sums + job.boundary(column, 0);
    int* __restrict__ counts = job.counts + job.boundary(column, 0);
    const int* __restrict__ rows = values.row(column);
    int sum = sums[0] = 0;
    int count = counts[0] = 0;
    VERGENCE_UNROLL_BY_8
    for (int v = 0; v < job.model.rows; ++v) {
      sums[v + 1] = sum += std::max(0, read_only(rows + v));
      counts[v + 1] = count += read_only(rows + v) < 0 ? 0 : 1;
    }
  }

  VERGENCE_HD void operator()(int run, int column) const {
    const int first = run * Run;
    if (first >= job.stride) return accumulate_values(column);
    const bool holes = has_holes[column] != 0;
    const RowModel common = job.model.object_model(0, holes);
    float at_peak[Run];
    float sharpness[Run];
    float totals[Run] = {};
    float* __restrict__ out = job.object_costs + job.boundary(column, 0) * job.stride + first;
    const int* __restrict__ rows = values.row(column);
    for (int i = 0; i < Run; ++i) {
      const RowModel own = job.model.object_model(static_cast<float>(first + i), holes);
      at_peak[i] = own.at_peak;
      sharpness[i] = own.sharpness;
      out[i] = 0;
    }
    VERGENCE_UNROLL_BY_8
    for (int v = 0; v < job.model.rows; ++v) {
      const float value = row_value(read_only(rows + v));
      const float weight = read_only(weights.row(column) + v);
      const float scale = job.model.scale_at(column, v);
      out += job.stride;
      VERGENCE_VECTORISE
      for (int i = 0; i < Run; ++i) {
        const float error = (value - static_cast<float>(first + i)) * scale;
        const float likely = at_peak[i] + error * error * sharpness[i];
        const float fit = (likely < common.as_outlier ? likely : common.as_outlier) + common.as_valid;
        out[i] = totals[i] += weight * (value < 0 ? common.as_invalid : fit);
      }
    }
  }
};

}  // namespace vergence
