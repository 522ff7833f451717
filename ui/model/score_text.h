#pragma once

#include <QString>

#include "app/evaluate/scores.h"

namespace vergence {

inline constexpr const char* kFlickerHelp =
    "The pixels that jump by over 1 px since the frame before, with the camera's motion taken out, or that "
    "the two views refute. It needs no truth.";

/// Formats a score, as in "4.82 %".
QString score_text(const Metric& metric, const Scores& scores);

/// How a score has moved, to the two decimals that are shown.
struct ScoreChange {
  ScoreChange(const Metric& metric, const Scores& before, const Scores& now);

  /// Returns a text such as "▼0.31", or nothing if the score is unchanged.
  QString arrow_text() const;
  /// Returns "0.31 better", "0.31 worse" or "unchanged".
  QString verdict_text() const;

  double amount = 0;
  bool is_better = false;
};

}  // namespace vergence
