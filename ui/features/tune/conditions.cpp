#include "ui/features/tune/conditions.h"

#include "app/compare/snapshot.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {

Conditions conditions_of(Workbench& workbench) {
  return {workbench.model().parameters(), workbench.input().frame(), workbench.view_settings().holes,
          workbench.input().range_policy(), workbench.flat_region()};
}

QStringList changes_between(const Conditions& before, const Conditions& now) {
  QStringList changes;
  if (before.frame->input != now.frame->input) changes << "the camera or a correction";
  if (before.holes != now.holes) changes << "how holes count";
  for (const Parameter* parameter : matching_differences(before.parameters, now.parameters))
    changes << (parameter->key.starts_with("range.") ? "the range" : to_qt(parameter->label));
  changes.removeDuplicates();
  return changes;
}

QString out_of_date_text(QStringList changes) {
  constexpr qsizetype kMostNamed = 3;
  if (changes.isEmpty()) return {};
  if (changes.size() == 1) return "Out of date: " + changes.front() + " has changed.";
  if (changes.size() > kMostNamed + 1)
    changes = changes.first(kMostNamed) << QString("%1 more").arg(changes.size() - kMostNamed);
  const QString last = changes.takeLast();
  return "Out of date: " + changes.join(", ") + " and " + last + " have changed.";
}

QString full_label(const Parameter& parameter) {
  return to_qt(parameter.group + ": " + parameter.label);
}

QString value_label(const Parameter& parameter, double value) {
  if (parameter.domain.kind == Domain::Kind::Switch) return value != 0 ? "on" : "off";
  return to_qt(parameter.domain.text_of(value));
}

}  // namespace vergence
