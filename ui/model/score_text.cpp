#include "ui/model/score_text.h"

#include <cmath>

#include "ui/model/text.h"

namespace vergence {

QString score_text(const Metric& metric, const Scores& scores) {
  const double value = scores.*metric.value;
  return std::isnan(value) ? "–" : QString::number(value, 'f', 2) + " " + to_qt(metric.unit);
}

ScoreChange::ScoreChange(const Metric& metric, const Scores& before, const Scores& now) {
  const double hundredths = std::round(100 * now.*metric.value) - std::round(100 * before.*metric.value);
  if (std::isnan(hundredths) || hundredths == 0) return;
  amount = hundredths / 100;
  is_better = (amount > 0) == metric.more_is_better;
}

QString ScoreChange::arrow_text() const {
  if (amount == 0) return {};
  return (amount > 0 ? "▲" : "▼") + QString::number(std::abs(amount), 'f', 2);
}

QString ScoreChange::verdict_text() const {
  if (amount == 0) return "unchanged";
  return QString::number(std::abs(amount), 'f', 2) + (is_better ? " better" : " worse");
}

}  // namespace vergence
