// The dynamic programme of one column, over (top row, class). Ground and sky costs split into a part for
// each end, so a running minimum solves them. Only objects need every pair of ends: that is the hot loop,
// which has a tuned body for each device.
#pragma once

#include "gpu/runtime/branchless.h"
#include "gpu/stixels/model.h"

namespace vergence {

/// Rows are summed in 1/16 px, which makes a segment's mean exact.
inline constexpr int kRowFraction = 16;

/// What is known of a row before the programme runs. Its disparities are levelled.
struct alignas(16) RowFacts {
  float ground_disparity;
  float ground_cost;
  float sky_cost;
  float object_cost;  ///< Of an object that has only this row.
  // The prior of a segment that starts on the row above, and of an object there on ground.
  float start_above;
  float floating;
  float sunk;
  float value;  ///< Negative if invalid.
};

/// What it costs to start an object on one row, by its mean disparity and what lies below.
struct alignas(16) ObjectStart {
  float ground_low;  ///< Below this the object is sunk, and above ground_high it floats.
  float ground_high;
  float sunk;
  float standing;
  float floating;
  float object_low;  ///< Between these it would be the object below.
  float object_high;
  float farther;
  float nearer;
  float epsilon;
  float on_sky;

  VERGENCE_HD float on_ground(float mean) const {
    return either(mean < ground_low, sunk, either(mean > ground_high, floating, standing));
  }
  VERGENCE_HD float on_object(float mean) const {
    return either(mean < object_low, farther, either(mean > object_high, nearer, kNever));
  }
  VERGENCE_HD float above_sky(float mean) const { return either(mean > epsilon, on_sky, kNever); }
  VERGENCE_HD float cost(float mean) const {
    return lesser(on_ground(mean), lesser(on_object(mean), above_sky(mean)));
  }

  VERGENCE_HD StixelClass below(float mean) const {
    const float least = cost(mean);
    return on_ground(mean) == least   ? StixelClass::Ground
           : on_object(mean) == least ? StixelClass::Object
                                      : StixelClass::Sky;
  }
};

/// The cheapest segment of one class that ends on a row.
struct alignas(4) Link {
  uint16_t first;
  StixelClass below;
  uint8_t padding = 0;  ///< Named, so that it is written: a link is read in one piece.
};

struct alignas(16) RowLinks {
  Link ground;
  Link sky;
  Link object;
  float object_mean;
};

struct BestObject {
  float cost;
  float mean;
  Link link;
};

/// One column's arrays. The first three have an entry for each boundary between rows, from 0 to `rows`.
struct ColumnTables {
  const int* sums;
  const int* counts;          ///< Of valid rows.
  const float* object_costs;  ///< As [boundary][whole disparity].
  const RowFacts* facts;
  RowLinks* links;
};

VERGENCE_HD inline float mean_of(int sum, int count) {
  return divide_ordinary(static_cast<float>(sum), static_cast<float>(kRowFraction * std::max(1, count)));
}

/// Of the valid rows from `first` to before `end`, or 0 if there are none.
VERGENCE_HD inline float mean_between(const ColumnTables& tables, int first, int end) {
  return mean_of(tables.sums[end] - tables.sums[first], tables.counts[end] - tables.counts[first]);
}

struct ColumnEnd {
  float cost;
  StixelClass kind;
};

/// Settles the rows in order. Objects of two rows or more are relaxed by the caller in the meantime.
class RowSettler {
 public:
  VERGENCE_HD explicit RowSettler(const StixelModel& model) : model_(model) {
    const float bottom = portable_log(static_cast<float>(model.rows));
    const float object = bottom + portable_log(static_cast<float>(model.range));
    start_ = {0, 0, object, object, object, 0, 0, kNever, kNever, 0, kNever};
    ground_ = bottom + kLn2;
  }

  /// For objects that begin on the row which is settled next.
  VERGENCE_HD const ObjectStart& start() const { return start_; }
  /// Once the last row is settled.
  VERGENCE_HD ColumnEnd end() const {
    ColumnEnd end{object_, StixelClass::Object};
    if (ground_ < end.cost) end = {ground_, StixelClass::Ground};
    if (sky_ < end.cost) end = {sky_, StixelClass::Sky};
    return end;
  }

  /// `longer` is the cheapest object that ends on row v and begins lower down.
  VERGENCE_HD RowLinks settle(int v, const RowFacts& facts, const BestObject& longer) {
    const bool is_below_horizon = facts.ground_disparity > 0;
    const float value = std::max(0.0F, facts.value);
    const float single = start_.cost(value) + facts.object_cost + (v == 0 && is_below_horizon ? kLn2 : 0.0F);
    const float object = std::min(longer.cost, single);
    const float mean = single < longer.cost ? value : longer.mean;
    const Link link =
        single < longer.cost ? Link{static_cast<uint16_t>(v), start_.below(value)} : longer.link;
    ground_ = is_below_horizon ? ground_ + facts.ground_cost : kNever;
    sky_ = facts.ground_disparity < 1 ? sky_ + facts.sky_cost : kNever;
    const RowLinks links{ground_link_, sky_link_, link, mean};

    object_ = object;
    if (v + 1 < model_.rows) prepare_row(v + 1, facts, object, mean);
    return links;
  }

  /// The extra that a bottom object pays for ending below the horizon.
  static constexpr float kLn2 = 0.69314718F;

 private:
  VERGENCE_HD void prepare_row(int v, const RowFacts& below, float object, float mean) {
    const StixelSettings& settings = model_.settings;
    const float on_ground = ground_ + below.start_above;
    const float on_object = object + below.start_above;
    const float ground = std::max(0.0F, below.ground_disparity);
    // A gap that suits a street would make one object of all that stands in a room.
    constexpr float kWidestGap = 1.0F / 3;
    const float gap =
        lesser(kWidestGap * mean, divide_ordinary(mean * mean * settings.depth_gap,
                                                  model_.focal_baseline() + mean * settings.depth_gap));
    const float stacked = on_object + (below.ground_disparity > 0 ? model_.object_below_horizon : kLn2);
    const float grounded = on_ground + model_.object_below_horizon;
    start_ = {ground - settings.epsilon,
              ground + settings.epsilon,
              grounded + below.sunk,
              grounded + model_.standing,
              grounded + below.floating,
              mean - gap,
              mean + gap,
              stacked + model_.farther + span_cost(mean - gap),
              stacked + model_.nearer + span_cost(static_cast<float>(model_.range) - mean - gap),
              settings.epsilon,
              sky_ + below.start_above + model_.object_on_sky};

    // New ground never beats the ground that goes on, so only an object can lie below it.
    offer(ground_, ground_link_, on_object + model_.ground_on_any, v, StixelClass::Object);
    offer(sky_, sky_link_, either(below.ground_disparity < 1, on_ground, kNever), v, StixelClass::Ground);
    offer(sky_, sky_link_, either(mean >= settings.epsilon, on_object + kLn2, kNever), v,
          StixelClass::Object);
  }

  VERGENCE_HD static void offer(float& best, Link& link, float cost, int first, StixelClass below) {
    link = either(cost < best, Link{static_cast<uint16_t>(first), below}, link);
    best = lesser(best, cost);
  }

  const StixelModel& model_;
  ObjectStart start_{};
  float ground_;
  float sky_ = kNever;
  Link ground_link_{};
  Link sky_link_{};
  float object_ = kNever;
};

struct ProgrammeJob {
  StixelModel model;
  int columns;
  int stride;  ///< Of object_costs, in disparities.
  int* sums;
  int* counts;
  float* object_costs;
  RowFacts* facts;
  RowLinks* links;
  ColumnEnd* ends;

  VERGENCE_HD size_t boundary(int column, int v) const {
    return static_cast<size_t>(column) * (model.rows + 1) + v;
  }
  VERGENCE_HD size_t row(int column, int v) const { return static_cast<size_t>(column) * model.rows + v; }
  VERGENCE_HD ColumnTables tables(int column) const {
    const size_t first = boundary(column, 0);
    return {sums + first, counts + first, object_costs + first * stride, facts + row(column, 0),
            links + row(column, 0)};
  }
};

void run_programme_on_cpu(Device& device, const ProgrammeJob& job);
void run_programme_on_gpu(Device& device, const ProgrammeJob& job);

}  // namespace vergence
