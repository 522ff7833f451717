#pragma once

#include "app/tune/measurement.h"
#include "app/tune/objective.h"

namespace vergence {

struct SweepAxis {
  const Parameter* parameter;
  std::vector<double> values;  ///< There is at least one value, and they are in rising order.

  bool is_numeric() const { return parameter->domain.kind <= Domain::Kind::Real; }
};

/// Spreads up to `count` valid values evenly, and adds `present` if it lies among them. A choice or a switch
/// gets all of its values.
SweepAxis sweep_axis(const Parameter& parameter, double from, double to, int count, double present);

/// What a sweep is scored on.
struct SweepScene {
  TrialScene pair;
  Holes holes = Holes::Fill;
  cv::Rect flat_region{};
};

/// The scores of one pair over a grid of one or two parameters. Points are numbered along the first axis.
struct Sweep {
  Sweep(Parameters start_from, std::vector<SweepAxis> grid);

  size_t columns() const { return axes.front().values.size(); }
  size_t step_on(size_t axis, size_t point) const {
    return axis == 0 ? point % columns() : point / columns();
  }
  double value_on(size_t axis, size_t point) const { return axes[axis].values[step_on(axis, point)]; }
  /// The point's score, which is NaN until it is measured and if that failed.
  double score_at(size_t point, const Criterion& criterion) const;
  /// Returns `others` with the point's values set in it.
  Parameters parameters_at(size_t point, Parameters others) const;
  std::optional<size_t> point_of(const Parameters& parameters) const;
  /// The point with the best score. A tie goes to the point that the sweep started from, or else to the
  /// first.
  std::optional<size_t> best(const Criterion& criterion) const;

  /// Orders the points from coarse to fine. On each level, the parameter of the earlier stage changes least
  /// often, which spares the cache.
  std::vector<size_t> order() const;
  /// Matches each point in that order, and reports its scores or why it failed. It throws Cancelled.
  void measure(Device& device, const SweepScene& scene,
               const std::function<void(size_t, const Measurement&)>& report) const;

  Parameters start;  ///< The parameters that are not swept keep these values.
  std::vector<SweepAxis> axes;
  std::vector<std::optional<Measurement>> points;
};

}  // namespace vergence
