#pragma once

#include <QString>

#include "app/tune/measurement.h"

namespace vergence {

/// A score, as the window names and prints it.
struct ScoreKind : Criterion {
  QString label;
  QString unit;
  QString help;
  bool needs_truth = false;

  /// Formats a value, as in "4.82 %".
  QString text(double value) const;
  /// The title for an axis, such as "D1 (%)".
  QString title() const { return unit.isEmpty() ? label : label + " (" + unit + ")"; }
};

const std::vector<ScoreKind>& score_kinds();
const ScoreKind& score_kind(std::string_view key);

}  // namespace vergence
