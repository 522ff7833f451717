#pragma once

#include "ui/features/tune/conditions.h"
#include "ui/features/tune/score_kinds.h"

namespace vergence {

struct SweepAxis {
  const Parameter* parameter;
  std::vector<double> values;  ///< Rising, and at least one.

  bool is_numeric() const { return parameter->domain.kind <= Domain::Kind::Real; }
};

/// Up to `count` valid values, evenly spread, and `present` if it lies among them. All values of a choice
/// or a switch.
SweepAxis sweep_axis(const Parameter& parameter, double from, double to, int count, double present);

/// The scores of one pair over a grid of one or two parameters. Points are numbered along the first axis.
struct Sweep {
  Sweep(Conditions measured_under, std::vector<SweepAxis> grid);

  size_t columns() const { return axes.front().values.size(); }
  size_t step_on(size_t axis, size_t point) const {
    return axis == 0 ? point % columns() : point / columns();
  }
  double value_on(size_t axis, size_t point) const { return axes[axis].values[step_on(axis, point)]; }
  /// NaN until it is measured, and if that failed.
  double score_at(size_t point, const ScoreKind& kind) const;
  /// `others`, with the point's values.
  Parameters parameters_at(size_t point, Parameters others) const;
  std::optional<size_t> point_of(const Parameters& parameters) const;
  /// Of equals, the one that the sweep started from, or else the first.
  std::optional<size_t> best(const ScoreKind& kind) const;
  /// "P1 20, P2 140: 4.82 %".
  QString point_text(size_t point, const ScoreKind& kind) const;

  /// Coarse to fine. On each level the parameter of the earlier stage changes least often.
  std::vector<size_t> order() const;
  /// Matches in that order. A point that fails has its reason. Throws Cancelled.
  void measure(Device& device, const std::function<void(size_t, const Measurement&)>& report) const;

  Conditions conditions;
  std::vector<SweepAxis> axes;
  std::vector<std::optional<Measurement>> points;
};

}  // namespace vergence
