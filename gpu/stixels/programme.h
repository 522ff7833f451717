// The dynamic programme of one column, over (top row, class). Ground and sky costs split into a part for
// each end, so a running minimum solves them. Only objects need every pair of ends: that is the hot loop,
// which has a tuned body for each device.
#pragma once

#include "gpu/runtime/branchless.h"
#include "gpu/stixels/model.h"

namespace vergence {

/// Rows are summed in 1/16 px, which makes a segment's mean exact.
inline constexpr int kRowFraction = 16;

/// The extra that a bottom segment pays for ending below the horizon.
inline constexpr float kLn2 = 0.69314718F;

/// What the map says on a row. Its disparities, and all that follow, are levelled.
struct alignas(16) RowSample {
  float value;  ///< Negative if invalid.
  float weight;
  float scale;  ///< The value times this is the map's disparity.
  float
      blind_rows;  ///< 0 if the ground is seen here; else so many unseen rows from here on hide an obstacle.
};

/// What is known of a row before the programme runs.
struct alignas(16) RowFacts {
  float ground_cost;  ///< Of all rows up to this one, and likewise the sky's.
  float sky_cost;
  float ground_disparity;
  float object_cost;  ///< Of an object that has only this row.
  // The prior of a segment that starts on the row above, of the sky there, and of an object there on ground.
  float start_above;
  float sky_above;
  float floating;
  float sunk;
};

/// Of the valid rows below a boundary between rows.
struct alignas(8) RowTotals {
  int sum;
  int count;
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
};

/// The cheapest way to begin a ground or a sky so far, less that class's cost of all the rows below it.
struct Opening {
  float cost;
  Link link;

  /// Of two that cost the same, the lower one stays.
  VERGENCE_HD Opening or_else(const Opening& higher) const {
    return {lesser(cost, higher.cost), either(higher.cost < cost, higher.link, link)};
  }
};

struct ColumnEnd {
  float cost;
  StixelClass kind;
};

/// The least costs of all rows up to one, by the class of the segment that ends on it.
struct RowEnds {
  float ground;
  float sky;
  BestObject object;

  VERGENCE_HD ColumnEnd cheapest() const {
    ColumnEnd end{object.cost, StixelClass::Object};
    if (ground < end.cost) end = {ground, StixelClass::Ground};
    if (sky < end.cost) end = {sky, StixelClass::Sky};
    return end;
  }
};

VERGENCE_HD inline float mean_of(RowTotals below, RowTotals above) {
  return divide_ordinary(static_cast<float>(above.sum - below.sum),
                         static_cast<float>(kRowFraction * std::max(1, above.count - below.count)));
}

/// The arrays in which one column is solved. All have an entry for each boundary between rows, from 0 to
/// `rows`.
struct ColumnTables {
  static constexpr size_t kBytesPerRow =
      sizeof(ObjectStart) + sizeof(RowSample) + sizeof(RowFacts) + sizeof(RowLinks) + sizeof(RowTotals);

  ObjectStart* starts;
  RowSample* samples;
  RowFacts* facts;
  RowLinks* links;
  RowTotals* totals;
  float* object_costs;  ///< Running sums, as [boundary][whole disparity].
  int stride = 0;       ///< Of object_costs. It covers this column's largest value, and so any mean.

  /// The number of RowLinks whose room all but the object costs take.
  VERGENCE_HD static int room_for(int rows) {
    return divide_up((rows + 1) * static_cast<int>(kBytesPerRow), sizeof(RowLinks));
  }

  VERGENCE_HD ColumnTables(RowLinks* room, float* costs, int rows)
      : starts(reinterpret_cast<ObjectStart*>(room)),
        samples(reinterpret_cast<RowSample*>(starts + rows + 1)),
        facts(reinterpret_cast<RowFacts*>(samples + rows + 1)),
        links(reinterpret_cast<RowLinks*>(facts + rows + 1)),
        totals(reinterpret_cast<RowTotals*>(links + rows + 1)),
        object_costs(costs) {}

  /// Of the valid rows from `first` to before `end`, or 0 if there are none.
  VERGENCE_HD float mean_between(int first, int end) const { return mean_of(totals[first], totals[end]); }
  VERGENCE_HD bool has_valid_rows(int first, int end) const {
    return totals[end].count > totals[first].count;
  }
};

/// The steps that lead from the segments which end on a row to those which begin above it.
struct RowRules {
  const StixelModel& model;
  RowFacts facts;
  int v;

  VERGENCE_HD static Opening ground_at_bottom(const StixelModel& model) {
    return {portable_log(static_cast<float>(model.rows)) + kLn2, {}};
  }

  VERGENCE_HD static ObjectStart object_at_bottom(const StixelModel& model) {
    const float cost =
        portable_log(static_cast<float>(model.rows)) + portable_log(static_cast<float>(model.range));
    return {0, 0, cost, cost, cost, 0, 0, kNever, kNever, 0, kNever};
  }

  /// What an object from the bottom row pays for ending here.
  VERGENCE_HD float bottom_extra() const { return facts.ground_disparity > 0 ? kLn2 : 0; }

  VERGENCE_HD float end_ground(const Opening& ground) const {
    return either(facts.ground_disparity > 0, ground.cost + facts.ground_cost, kNever);
  }

  VERGENCE_HD float end_sky(const Opening& sky) const {
    return either(facts.ground_disparity < 1, sky.cost + facts.sky_cost, kNever);
  }

  /// New ground never beats the ground that goes on, so only an object can lie below it.
  VERGENCE_HD Opening open_ground(const BestObject& object) const {
    return {object.cost + facts.start_above + model.ground_on_any - facts.ground_cost,
            link_to(StixelClass::Object)};
  }

  VERGENCE_HD Opening open_sky(float ground, const BestObject& object) const {
    const float prior = facts.sky_above - facts.sky_cost;
    const Opening on_ground{either(facts.ground_disparity < 1, ground + prior, kNever),
                            link_to(StixelClass::Ground)};
    return on_ground.or_else(
        {either(object.mean >= model.settings.epsilon, object.cost + kLn2 + prior, kNever),
         link_to(StixelClass::Object)});
  }

  VERGENCE_HD ObjectStart open_object(const RowEnds& ends) const {
    const StixelSettings& settings = model.settings;
    const float mean = ends.object.mean;
    const float ground = std::max(0.0F, facts.ground_disparity);
    // A gap that suits a street would make one object of all that stands in a room.
    constexpr float kWidestGap = 1.0F / 3;
    const float gap =
        lesser(kWidestGap * mean, divide_ordinary(mean * mean * settings.depth_gap,
                                                  model.focal_baseline() + mean * settings.depth_gap));
    const float stacked = ends.object.cost + facts.start_above +
                          (facts.ground_disparity > 0 ? model.object_below_horizon : kLn2);
    const float grounded = ends.ground + facts.start_above + model.object_below_horizon;
    return {ground - settings.epsilon,
            ground + settings.epsilon,
            grounded + facts.sunk,
            grounded + model.standing,
            grounded + facts.floating,
            mean - gap,
            mean + gap,
            stacked + model.farther + span_cost(mean - gap),
            stacked + model.nearer + span_cost(static_cast<float>(model.range) - mean - gap),
            settings.epsilon,
            ends.sky + facts.start_above + model.object_on_sky};
  }

  VERGENCE_HD Link link_to(StixelClass below) const { return {static_cast<uint16_t>(v + 1), below}; }
};

/// The CPU takes this many disparities together, for the compiler to vectorise.
inline constexpr int kDisparityRun = 32;

struct ProgrammeJob {
  StixelModel model;
  ImageView<const float> disparity;
  ImageView<const float> worth;
  ImageView<Segment> segments;  ///< These three are those of StixelColumns.
  int* counts;
  float* costs;

  VERGENCE_HD int columns() const { return segments.height; }
  /// The most object costs that a column can need.
  VERGENCE_HD size_t most_object_costs() const {
    return static_cast<size_t>(model.rows + 1) * round_up(model.range, kDisparityRun);
  }
};

void run_programme_on_cpu(Device& device, const ProgrammeJob& job);
void run_programme_on_gpu(Device& device, const ProgrammeJob& job);

}  // namespace vergence
