#pragma once

#include "app/evaluate/holes.h"
#include "app/params/parameters.h"
#include "ui/model/opening.h"

namespace vergence {

class Workbench;

/// The conditions under which scores were measured, which tell when the scores are out of date.
struct Conditions {
  Parameters parameters;
  SharedFrame frame;
  Holes holes = Holes::Fill;
  RangePolicy range_policy = RangePolicy::Fixed;  ///< How the other frames get their range.
  cv::Rect flat_region{};
};

/// Returns the present conditions. An input must be open.
Conditions conditions_of(Workbench& workbench);

/// Names what differs between the two, apart from the frame.
QStringList changes_between(const Conditions& before, const Conditions& now);

/// Returns a sentence such as "Out of date: P1 and P2 have changed.", or nothing if the list is empty.
QString out_of_date_text(QStringList changes);

/// Returns a label such as "Penalties: P2", since one such as "Type" says little away from its group.
QString full_label(const Parameter& parameter);
/// Returns the value as text. A switch reads "on" or "off".
QString value_label(const Parameter& parameter, double value);

}  // namespace vergence
